"""Where a path's blocks are, and which of their bytes each map task would read."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from hadoop_lab.cluster.node import health, web
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import kind_of
from hadoop_lab.errors import LabError
from hadoop_lab.submit import splits
from hadoop_lab.submit.engine import File
from hadoop_lab.task.spec import Piece


class Block(NamedTuple):
    name: str
    offset: int
    length: int
    replicas: list[str]


def files_at(home: Home, path: str) -> list[File]:
    """The file, or the files that a job would read below the folder."""
    full = posixpath.join(f"/user/{home.plan.user}", re.sub(r"^hdfs:(//[^/]*)?", "", path))
    full = posixpath.normpath(full)
    if health.daemon_states(home)["namenode"]["state"] != "running":
        raise LabError("HDFS is not running. Start it: hlab up (or start-dfs.sh)")
    if not (answer := web.webhdfs_call(home, "GET", full, op="GETFILESTATUS")):
        raise LabError(f"There is no {full} in HDFS. See what is: hdfs dfs -ls")
    if not (files := list(_walk(home, full, answer["FileStatus"]))):
        raise LabError(f"There is no file in {full}")
    return files


def _walk(home: Home, path: str, status: Mapping[str, Any]) -> Iterator[File]:
    if status["type"] != "DIRECTORY":
        yield File(path, path, status["length"], status["blockSize"])
        return
    for child in web.webhdfs_call(home, "GET", path, op="LISTSTATUS")["FileStatuses"]["FileStatus"]:
        if not child["pathSuffix"].startswith(("_", ".")):
            yield from _walk(home, posixpath.join(path, child["pathSuffix"]), child)


def blocks_of(home: Home, path: str) -> list[Block]:
    located = web.webhdfs_call(home, "GET", path, op="GET_BLOCK_LOCATIONS")["LocatedBlocks"]
    return [
        Block(
            f"blk_{entry['block']['blockId']}",
            entry["startOffset"],
            entry["block"]["numBytes"],
            [] if entry["isCorrupt"] else sorted(_daemon(home, it) for it in entry["locations"]),
        )
        for entry in located["locatedBlocks"]
    ]


def _daemon(home: Home, node: Mapping[str, Any]) -> str:
    """The name that hlab status and hlab logs have for a DataNode."""
    for name, url in home.plan.pages.items():
        page = urlsplit(url)
        is_its_host = node["hostName"] in (page.hostname, name.partition("@")[2])
        if kind_of(name) == "datanode" and page.port == node["infoPort"] and is_its_host:
            return str(name)
    return f"{node['hostName']}:{node['xferPort']}"


def pydoop_splits(
    home: Home, files: list[File], properties: Mapping[str, str]
) -> list[list[Piece]]:
    return splits.plan_splits(files, {**home.plan.properties, **properties}, home.plan.workers)


def java_split_count(files: list[File], properties: Mapping[str, str]) -> int:
    return len(splits.plan_splits(files, properties, 1, splits.AS_IN_HADOOP))
