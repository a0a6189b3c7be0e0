"""Where a path's blocks are, and which of their bytes each map task would read."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

from hadoop_lab.cluster.node import health, web
from hadoop_lab.cluster.plan import releases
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


class Stripe(NamedTuple):
    """One block of an erasure-coded group."""

    group: int
    name: str
    holds: str
    length: int
    nodes: list[str]


def files_at(home: Home, path: str) -> list[File]:
    """The file, or the files that a job would read below the folder."""
    full = posixpath.join(f"/user/{home.plan.user}", re.sub(r"^hdfs:(//[^/]*)?", "", path))
    full = posixpath.normpath(full)
    namenodes = health.daemon_states(home, home.pair("namenode")).values()
    if all(it["state"] != "running" for it in namenodes):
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
    """Those of an erasure-coded file are its groups."""
    return [
        Block(
            f"blk_{entry['block']['blockId']}",
            entry["startOffset"],
            entry["block"]["numBytes"],
            [] if entry["isCorrupt"] else sorted(_daemon(home, it) for it in entry["locations"]),
        )
        for entry in _located(home, path)
    ]


def policy_of(home: Home, path: str) -> Mapping[str, Any] | None:
    """The file's erasure coding policy; None if it has replicas."""
    status = web.webhdfs_call(home, "GET", path, op="GETFILESTATUS")["FileStatus"]
    return dict(status.get("ecPolicyObj", {})) or None


def stripes_of(home: Home, path: str, policy: Mapping[str, Any]) -> Iterator[Stripe]:
    # Only fsck tells which DataNode has which block of a group.
    asked = {"ugi": home.plan.user, "path": path, "files": 1, "blocks": 1, "locations": 1}
    report = web.get(home, "namenode", f"/fsck?{urlencode(asked)}").text
    placed = set(re.findall(r"(blk_-\d+):DatanodeInfoWithStorage\[([^,]+),", report))
    data, cell = policy["numDataUnits"], policy["cellSize"]
    for group, entry in enumerate(_located(home, path)):
        rounds, rest = divmod(entry["block"]["numBytes"], data * cell)
        lengths = [rounds * cell + min(cell, max(0, rest - n * cell)) for n in range(data)]
        for index, length in enumerate(lengths + lengths[:1] * policy["numParityUnits"]):
            name = f"blk_{entry['block']['blockId'] + index}"
            nodes = [
                _daemon(home, it)
                for it in entry["locations"]
                if (name, f"{it['ipAddr']}:{it['xferPort']}") in placed
            ]
            if length:  # a short group does not use every data block
                yield Stripe(group, name, "data" if index < data else "parity", length, nodes)


def _located(home: Home, path: str) -> list[Any]:
    answer = web.webhdfs_call(home, "GET", path, op="GET_BLOCK_LOCATIONS")
    return list(answer["LocatedBlocks"]["locatedBlocks"])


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


def java_split_count(home: Home, files: list[File], properties: Mapping[str, str]) -> int:
    knows_capitals = releases.named(home.plan.release).knows_capitals
    reading = splits.AS_IN_HADOOP._replace(knows_capitals=knows_capitals)
    return len(splits.plan_splits(files, properties, 1, reading))
