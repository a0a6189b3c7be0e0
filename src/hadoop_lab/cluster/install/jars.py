"""Jars from Maven, checked against a lock: by default Hadoop's."""

import re
import shutil
from typing import Any

from hadoop_lab import output
from hadoop_lab.cluster.base.cache import DEFAULT_RELEASE, Cache, release_lock
from hadoop_lab.cluster.install import seals
from hadoop_lab.errors import LabError

REPORT_EVERY = 10
_FOR_PYDOOP = re.compile(
    r"(hadoop-(annotations|auth|common|mapreduce-client-core|yarn-api)|commons-(cli|logging)"
    r"|avro|guava|reload4j|slf4j-api)-[\d.]+\.jar"
)


def class_path(cache: Cache) -> list[str]:
    """The jars to compile against: Hadoop and its libraries, without its tests."""
    jars = cache.hadoop_jars
    return [str(cache.jars / jar["file"]) for jar in jars if not jar["artifact"].endswith(":tests")]


def for_pydoop() -> list[dict[str, str]]:
    """One build of its jar serves every release, so it is compiled against these of the oldest."""
    return [it for it in release_lock(DEFAULT_RELEASE)["jars"] if _FOR_PYDOOP.fullmatch(it["file"])]


def is_current(cache: Cache) -> bool:
    return not _missing(cache, cache.hadoop_jars)


def install(cache: Cache) -> None:
    fetch(cache, cache.hadoop_jars, "Hadoop's")


def fetch(cache: Cache, locked: list[dict[str, Any]], whose: str) -> None:
    if not (missing := _missing(cache, locked)):
        return
    from hadoop_lab.cluster.install import maven

    for jar in missing:
        seals.discard_if_corrupt(cache.jars / jar["file"], jar["sha256"])
    wanted = tuple(f"/{jar['file']} " for jar in missing)
    arrived = 0

    def count(line: str) -> None:
        nonlocal arrived
        if "Downloaded from" in line and any(name in line for name in wanted):
            arrived += 1
            if arrived % REPORT_EVERY == 0:
                output.progress(f"jars: {arrived}/{len(missing)}")

    output.progress(f"Fetching {len(missing)} of {whose} jars with Maven")
    cache.jars.mkdir(exist_ok=True)
    with cache.scratch() as fetched:
        maven.copy(cache, [jar["artifact"] for jar in missing], fetched, count)
        for jar in missing:
            if seals.is_intact(fetched / jar["file"], jar["sha256"]):
                (fetched / jar["file"]).rename(cache.jars / jar["file"])
    # Maven's own copies only matter for resuming, and a corrupt one would be served again.
    shutil.rmtree(cache.maven_repository)
    if wrong := [jar["file"] for jar in _missing(cache, missing)]:
        raise LabError(
            f"These jars arrived with a sha256 that differs from the lock: {', '.join(wrong)}. "
            "Run the same command again; if it repeats, check the mirror in ~/.m2/settings.xml."
        )


def _missing(cache: Cache, jars: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [jar for jar in jars if not seals.is_intact(cache.jars / jar["file"], jar["sha256"])]
