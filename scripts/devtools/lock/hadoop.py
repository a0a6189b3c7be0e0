"""locks/hadoopN/jars.json: every jar of a release, its place under share/hadoop and its sha256."""

import re
import zipfile
from collections import Counter, defaultdict
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from devtools.lock.files import write_lock
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.base.digests import sha256
from hadoop_lab.cluster.install import maven, steps
from hadoop_lab.errors import LabError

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
WEB_PAGES = "org.apache.hadoop:hadoop-hdfs:{}:tests"
# TestDFSIO and the other benchmarks, and what their driver needs before it can list them.
BENCHMARKS = (
    "org.apache.hadoop:hadoop-mapreduce-client-jobclient:{}:tests",
    "org.apache.hadoop:hadoop-common:{}:tests",
    "junit:junit:4.13.2",
    "org.hamcrest:hamcrest-core:1.3",
)
# What the kit's Snappy, LZ4 and Zstandard codecs use in place of Hadoop's native library.
CODECS = ("io.airlift:aircompressor:2.0.3", "com.github.luben:zstd-jni:1.5.7-6:linux_amd64")


class Recipe(NamedTuple):
    version: str
    dropped: dict[str, str]  # with the reasons
    added: tuple[str, ...] = ()


_REPLACED = {
    "log4j:log4j": "reload4j replaces it",
    "org.slf4j:slf4j-log4j12": "slf4j-reload4j replaces it",
    "javax.xml.stream:stax-api": "xml-apis and the JDK hold the same classes",
}
RECIPES = {
    "2": Recipe(
        "2.10.2",
        {
            **_REPLACED,
            "javax.ws.rs:jsr311-api": "jersey-core holds the same classes",
            "org.ow2.asm:asm": "Jersey needs asm 3.1: every WebHDFS call fails if this loads first",
        },
    ),
    "3": Recipe(
        "3.4.2",
        {
            **_REPLACED,
            **dict.fromkeys(
                ("org.glassfish.jaxb:*", "com.sun.istack:*", "jakarta.xml.bind:*"),
                "jaxb-api and jaxb-impl hold the same classes",
            ),
            **dict.fromkeys(
                ("*:failureaccess", "*:javax.activation-api", "*:javax.websocket-client-api"),
                "another jar holds the same classes",
            ),
            **dict.fromkeys(("*:osx-*", "*:linux-aarch_64", "*:linux-riscv64"), "other machines"),
        },
        ("org.apache.avro:avro-mapred:1.11.4",),  # Pydoop's own is for Avro 1.7
    ),
}
FOLDERS = {
    "hadoop-(streaming|distcp|archives)": "tools/lib",
    "avro-mapred": "lab",
    "hadoop-hdfs": "hdfs",
    "hadoop-yarn": "yarn",
    "hadoop-mapreduce": "mapreduce",
    "hadoop-common(?!.*-tests)": "common",  # scripts expect one common/hadoop-common-*.jar
    "": "common/lib",
}


def lock(release: str) -> None:
    cache, recipe = Cache(), RECIPES[release]
    steps.ensure(cache, "runtime")
    with cache.writing(), cache.scratch() as folder:
        listed = [
            it.format(recipe.version) for it in (*recipe.added, *BENCHMARKS, *CODECS, WEB_PAGES)
        ]
        artifacts = [*_resolve(cache, recipe), *listed]
        maven.copy(cache, artifacts, folder)
        jars = [_entry(artifact, folder) for artifact in artifacts]
        jars[-1]["folder"] = ""
        refuse_duplicate_classes([folder / jar["file"] for jar in jars if jar["folder"]])
    write_lock(f"hadoop{release}/jars", {"version": recipe.version, "jars": jars})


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


def _resolve(cache: Cache, recipe: Recipe) -> list[str]:
    modules = [
        maven.artifact_xml(f"org.apache.hadoop:hadoop-{m}:{recipe.version}") for m in MODULES
    ]
    dependencies = "".join(f"<dependency>{module}</dependency>" for module in modules)
    listing = maven.run_dependency_goal(
        cache, "list", f"<dependencies>{dependencies}</dependencies>"
    )
    found = re.findall(r"(\S+:\S+):jar:(?:([^\s:]+):)?([^\s:]+):(?:compile|runtime)", listing)
    return sorted(
        ":".join(filter(None, (name, version, classifier)))
        for name, classifier, version in found
        if not any(fnmatchcase(f"{name}:{classifier}".rstrip(":"), it) for it in recipe.dropped)
    )


def _entry(artifact: str, folder: Path) -> dict[str, str]:
    file = "-".join(artifact.split(":")[1:]) + ".jar"
    place = next(place for pattern, place in FOLDERS.items() if re.match(pattern, file))
    return {
        "artifact": artifact,
        "file": file,
        "folder": place,
        "sha256": sha256(folder / file),
    }
