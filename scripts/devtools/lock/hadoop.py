"""locks/hadoop.json: every jar of the release, its place under share/hadoop and its sha256."""

import re
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

from devtools.lock.files import write_lock
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.base.digests import sha256
from hadoop_lab.cluster.install import maven, steps
from hadoop_lab.errors import LabError

VERSION = "2.10.2"
MODULES = (
    *("common", "hdfs", "hdfs-client", "yarn-client", "mapreduce-examples"),
    *("streaming", "distcp", "archives"),
    # The ResourceManager dies without timelineservice.
    *(
        f"yarn-server-{m}"
        for m in ("resourcemanager", "nodemanager", "web-proxy", "timelineservice")
    ),
    *(f"mapreduce-client-{m}" for m in ("core", "app", "shuffle", "jobclient", "hs")),
)
# The HDFS web pages are only in this jar, which goes on no class path.
WEB_PAGES = f"org.apache.hadoop:hadoop-hdfs:{VERSION}:tests"
# TestDFSIO and the other benchmarks, and what their driver needs before it can list them.
BENCHMARKS = (
    f"org.apache.hadoop:hadoop-mapreduce-client-jobclient:{VERSION}:tests",
    f"org.apache.hadoop:hadoop-common:{VERSION}:tests",
    "junit:junit:4.13.2",
    "org.hamcrest:hamcrest-core:1.3",
)
# What the kit's Snappy, LZ4 and Zstandard codecs use in place of Hadoop's native library.
CODECS = ("io.airlift:aircompressor:2.0.3", "com.github.luben:zstd-jni:1.5.7-6:linux_amd64")
DROPPED = {
    "log4j:log4j": "reload4j replaces it",
    "org.slf4j:slf4j-log4j12": "slf4j-reload4j replaces it",
    "javax.ws.rs:jsr311-api": "jersey-core holds the same classes",
    "javax.xml.stream:stax-api": "xml-apis and the JDK hold the same classes",
    "org.ow2.asm:asm": "Jersey needs asm 3.1: every WebHDFS call fails if this loads first",
}
FOLDERS = {
    "hadoop-(streaming|distcp|archives)": "tools/lib",
    "hadoop-hdfs": "hdfs",
    "hadoop-yarn": "yarn",
    "hadoop-mapreduce": "mapreduce",
    "hadoop-common(?!.*-tests)": "common",  # scripts expect one common/hadoop-common-*.jar
    "": "common/lib",
}


def lock() -> None:
    cache = Cache()
    steps.ensure(cache, "runtime")
    with cache.writing(), cache.scratch() as folder:
        artifacts = [*_resolve(cache), *BENCHMARKS, *CODECS, WEB_PAGES]
        maven.copy(cache, artifacts, folder)
        jars = [_entry(artifact, folder) for artifact in artifacts]
        refuse_duplicate_classes([folder / jar["file"] for jar in jars if jar["folder"]])
    write_lock("hadoop", {"version": VERSION, "jars": jars})


def refuse_duplicate_classes(jars: list[Path]) -> None:
    """With each class in one jar, no result can depend on the order of a class path."""
    holders = defaultdict(list)
    for jar in jars:
        with zipfile.ZipFile(jar) as archive:
            for name in archive.namelist():
                if name.endswith(".class") and not name.endswith("-info.class"):
                    holders[name].append(jar.name)
    if shared := Counter(" and ".join(names) for names in holders.values() if len(names) > 1):
        raise LabError(*(f"{names} share {n} classes: drop one" for names, n in shared.items()))


def _resolve(cache: Cache) -> list[str]:
    modules = [maven.artifact_xml(f"org.apache.hadoop:hadoop-{m}:{VERSION}") for m in MODULES]
    dependencies = "".join(f"<dependency>{module}</dependency>" for module in modules)
    listing = maven.run_dependency_goal(
        cache, "list", f"<dependencies>{dependencies}</dependencies>"
    )
    found = re.findall(r"(\S+:\S+):jar:(\S+):(?:compile|runtime)", listing)
    return sorted(f"{name}:{version}" for name, version in found if name not in DROPPED)


def _entry(artifact: str, folder: Path) -> dict[str, str]:
    file = "-".join(artifact.split(":")[1:]) + ".jar"
    place = next(place for pattern, place in FOLDERS.items() if re.match(pattern, file))
    return {
        "artifact": artifact,
        "file": file,
        "folder": "" if artifact == WEB_PAGES else place,
        "sha256": sha256(folder / file),
    }
