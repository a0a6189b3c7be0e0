"""locks/{hive,pig}/hadoopN.json: the jars that each needs besides those of a release of Hadoop."""

import fnmatch
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

from devtools.lock.files import write_lock
from hadoop_lab.cluster.base.cache import Cache, locked_releases, release_lock
from hadoop_lab.cluster.base.digests import sha256
from hadoop_lab.cluster.install import maven, steps

HIVE = "2.3.10"  # on both releases of Hadoop: Spark 3.5's metastore client is 2.3.9
PIG = "0.17.0"  # the last release whose jar is built for Hadoop 2

HIVE_MODULES = (
    *(f"org.apache.hive:hive-{name}:{HIVE}" for name in ("exec", "cli", "beeline", "service")),
    *(f"org.apache.hive:hive-{name}:{HIVE}" for name in ("jdbc", "metastore")),
    f"org.apache.hive.hcatalog:hive-hcatalog-core:{HIVE}",  # JsonSerDe
)
PIG_MODULES = (
    f"org.apache.pig:pig:{PIG}",
    f"org.apache.pig:piggybank:{PIG}",
    "org.python:jython-standalone:2.7.0",  # as in Pig's own archive
)
# By release and engine: libraries of which Hadoop 3 has none, or one that is too new.
_COLLECTIONS = "commons-collections:commons-collections:3.2.2"
KEPT = {
    ("3", "hive"): (_COLLECTIONS,),
    ("3", "pig"): (
        _COLLECTIONS,
        "asm:asm:3.1",
        "com.google.guava:guava:11.0.2",
        "org.apache.avro:avro:1.7.7",
        "org.apache.avro:avro-mapred:1.7.7:hadoop2",
    ),
}
# Maven does not follow these, several of which are not in its central repository.
NOT_FOLLOWED = (
    *("org.apache.hadoop", "org.apache.hbase", "org.apache.slider", "org.apache.twill"),
    *("co.cask.tephra", "org.pentaho", "jdk.tools", "nl.basjes.parse.httpdlog"),
)
# Patterns of group:artifact, by what they serve and the kit leaves out.
UNUSED = {
    "compiling web pages, and other servers": (
        *("org.apache.tomcat*", "*:jasper-compiler", "org.eclipse.jdt:*"),
        *("org.mortbay.jetty:*", "org.eclipse.jetty.orbit:*", "javax.servlet:*", "*:log4j-web"),
        *("javax.mail:*", "org.apache.geronimo.*", "asm:*"),
        *("javax.annotation:*", "commons-httpclient:*"),
    ),
    "LLAP and Tez": ("*:hive-llap-*", "io.airlift:slice", "org.openjdk.jol:*"),
    "Groovy, and jars that Ivy fetches": ("*:groovy-all", "*:ivy"),
    "building": ("*:hive-vector-code-gen", "*:velocity", "oro:*", "*:ant", "*:ant-launcher"),
    "other databases and logins": ("hsqldb:*", "net.sf.jpam:*"),
    "S3, and Hadoop 1": ("*:jets3t", "*:java-xmlbuilder", "xmlenc:*", "io.netty:netty"),
    "asynchronous logs": ("com.lmax:*",),
    "classes that another jar has": (
        *("log4j:log4j", "stax:*", "*:HikariCP", "*:transaction-api", "*:activation"),
        *("antlr:antlr", "org.antlr:stringtemplate"),
    ),
}


def lock_hive() -> None:
    _lock("hive", HIVE, HIVE_MODULES)


def lock_pig() -> None:
    _lock("pig", PIG, PIG_MODULES)


def _lock(name: str, version: str, modules: Iterable[str]) -> None:
    cache = Cache()
    steps.ensure(cache, "runtime")
    with cache.writing(), cache.scratch() as folder:
        resolved = _resolve(cache, modules)
        for release in locked_releases():
            artifacts = [it for it in resolved if _is_needed(it, release)]
            artifacts += KEPT.get((release, name), ())
            maven.copy(cache, artifacts, folder)
            jars = _described(name, artifacts, folder)
            write_lock(f"{name}/hadoop{release}", {"version": version, "jars": jars})


def _described(name: str, artifacts: list[str], folder: Path) -> list[dict[str, str]]:
    files = {it: folder / f"{'-'.join(it.split(':')[1:])}.jar" for it in artifacts}
    bundled = _entries(files[f"org.apache.hive:hive-exec:{HIVE}"]) if name == "hive" else set()
    return [
        {"artifact": artifact, "file": file.name, "folder": "lib", "sha256": sha256(file)}
        for artifact, file in files.items()
        if not _entries(file) < bundled
    ]


def _resolve(cache: Cache, modules: Iterable[str]) -> list[str]:
    exclusions = "".join(
        f"<exclusion>{maven.artifact_xml(f'{group}:*')}</exclusion>" for group in NOT_FOLLOWED
    )
    dependencies = "".join(
        f"<dependency>{maven.artifact_xml(module)}<exclusions>{exclusions}</exclusions></dependency>"
        for module in modules
    )
    listing = maven.run_dependency_goal(
        cache, "list", f"<dependencies>{dependencies}</dependencies>"
    )
    found = re.findall(r"(\S+:\S+):jar:([^\s:]+):(?:compile|runtime)", listing)
    return sorted(f"{name}:{version}" for name, version in found)


def _is_needed(artifact: str, release: str) -> bool:
    name = artifact.rpartition(":")[0]
    hadoops = (jar["artifact"].rpartition(":")[0] for jar in release_lock(release)["jars"])
    unused = (pattern for patterns in UNUSED.values() for pattern in patterns)
    return not any(fnmatch.fnmatchcase(name, pattern) for pattern in (*hadoops, *unused))


def _entries(jar: Path) -> set[str]:
    with zipfile.ZipFile(jar) as archive:
        return {name for name in archive.namelist() if name.endswith(".class")}
