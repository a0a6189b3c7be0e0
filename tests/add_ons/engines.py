"""What the tests of Hive and Pig share."""

import re
import tempfile
import zipfile
from pathlib import Path

from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.install import maven, seals
from hadoop_lab.cluster.node import web
from hadoop_lab.report.history import JOBS

STAFF = "ann,eng,100\nbob,eng,80\nZoë,ops,70\ndan,ops,\n"
OFFICES = "eng,Oslo\nops,Rome\n"
PUBLISHED = {
    "org.apache.hive:hive-exec:2.3.10:sources": (
        "d39e3e6fc677f21972b347df0a6f10e3c45ae9e97437fbfa484d65fd36b94839"
    ),
    "org.apache.hive:hive-exec:2.3.10:tests": (
        "46dd5f70d36e0a438a5c537e21cdf4456403acea731d9582478b27b424f3482d"
    ),
    "org.apache.pig:pig:0.17.0:sources": (
        "de9500a72ffa8479558dd43f422049dfde13a49e30a8abf7b661a5d801d10dcf"
    ),
}


def published(cache, artifact):
    """An engine's own sources or tests, fetched once."""
    jar = cache.downloads / f"{'-'.join(artifact.split(':')[1:])}.jar"
    if not seals.is_intact(jar, PUBLISHED[artifact]):
        with cache.writing(), tempfile.TemporaryDirectory(dir=cache.root) as folder:
            maven.copy(cache, [artifact], Path(folder))
            Path(folder, jar.name).rename(jar)
        assert seals.is_intact(jar, PUBLISHED[artifact])
    return zipfile.ZipFile(jar)


def jobs(printed):
    return sorted(set(re.findall(r"job_\d+_\d+", printed)))


def settings(lab, job):
    """Those that it was submitted with."""

    def ask():
        try:
            return web.get_json(lab.home, "historyserver", f"{JOBS}/{job}/conf")
        except web.ERRORS:
            return None

    assert wait_until(ask, seconds=30)
    return {it["name"]: it["value"] for it in ask()["conf"]["property"]}


def waiting_jvms(lab, job):
    """The waiting JVM of each container that had one, the application master's first."""
    log = (lab.home.logs / "nodemanager.log").read_text()
    return re.findall(rf"{job.removeprefix('job')}_\d+_\d+ runs in the waiting JVM (\d+)", log)


def build_jar(sh, folder, name, source, libraries):
    (folder / f"{name}.java").write_text(source)
    sh(f'javac -cp "$(hadoop classpath):{libraries}/*" {name}.java; jar cf {name}.jar {name}.class')
