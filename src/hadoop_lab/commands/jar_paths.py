"""Run scripts name Hadoop's jars where their author's Hadoop had them. The kit's stand in."""

import fnmatch
import os
import re
from pathlib import Path

from hadoop_lab import file_uris, output
from hadoop_lab.cluster.plan.home import Home

TESTS = "mapreduce/hadoop-mapreduce-client-jobclient-*-tests.jar"
# By the word in a jar's name that tells what it is.
JARS = {
    "streaming": "tools/lib/hadoop-streaming-*.jar",
    "distcp": "tools/lib/hadoop-distcp-*.jar",
    "archives": "tools/lib/hadoop-archives-*.jar",
    **dict.fromkeys(("examples", "example"), "mapreduce/hadoop-mapreduce-examples-*.jar"),
    **dict.fromkeys(("jobclient", "tests", "test"), TESTS),
}
# What may come before that word, as in hadoop-0.20.2-cdh3u6-examples.jar. A name with any other
# word is the user's own jar.
LEADING = ("hadoop", "mapreduce", "mapred", "client", "cdh", "u", "mr", "x", "dev", "version")


def with_kits_jars(home: Home, arguments: list[str]) -> list[str]:
    """The arguments of `hadoop jar`."""
    jar, *rest = arguments
    # The shell expands hadoop-mapreduce-client-jobclient-*.jar to two jars.
    if rest and "client-jobclient" in jar and "client-jobclient" in rest[0]:
        jar = max(jar, rest.pop(0), key=len)
    for place, word in enumerate(rest[:-1]):
        if word == "-libjars":
            rest[place + 1] = ",".join(_existing(home, it) for it in rest[place + 1].split(","))
    return [_existing(home, jar), *rest]


def _existing(home: Home, path: str) -> str:
    is_elsewhere = re.match(r"(?!file:)\w+://", path)
    if is_elsewhere or os.path.exists(file_uris.plain(path)):
        return path
    if not (jar := _stand_in(home, path)):
        return path
    output.progress(f"There is no {path}, so the kit's jar is used: {jar}")
    return str(jar)


def _stand_in(home: Home, path: str) -> Path | None:
    name = re.split(r"[/\\]", path)[-1].lower()
    kits = {word: jar for word, pattern in JARS.items() for jar in home.share.glob(pattern)}
    if len(matched := {jar for jar in kits.values() if fnmatch.fnmatch(jar.name, name)}) == 1:
        return matched.pop()
    words = re.findall("[a-z]+", name)
    if words[:1] != ["hadoop"] and not name.startswith("*"):
        return None
    return kits.get(next((word for word in words if word not in LEADING), ""))
