"""Closes the files that dead writers left open. Until then, no one can read or append to them."""

import contextlib
import re

from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import hdfs_command, replication, web
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import kind_of
from hadoop_lab.errors import LabError

RECOVERY_SECONDS = 15


def open_count(home: Home) -> int:
    return int(replication.namesystem(home)["NumFilesUnderConstruction"])


def abandoned(home: Home) -> list[str]:
    """Any that this misses, HDFS closes by itself after dfs.namenode.lease-hard-limit-sec."""
    if not open_count(home):
        return []
    listed = hdfs_command.run(home, "dfsadmin", "-listOpenFiles")
    writers = re.findall(r"^\S+ *\t(DFSClient\S+) *\t *(/.*)$", listed, re.MULTILINE)
    suspects = [(writer, path) for writer, path in writers if _needs_a_datanode(home, path)]
    # A DataNode's thread is named after the writer that it serves.
    pages = [name for name in home.plan.pages if kind_of(name) == "datanode"]
    threads = "".join(web.get(home, name, "/stacks").text for name in pages) if suspects else ""
    return [
        path
        for writer, path in suspects
        if f" {writer} " not in threads and _needs_a_datanode(home, path)
    ]


def recover(home: Home) -> bool:
    paths = abandoned(home)
    for path in paths:
        with contextlib.suppress(LabError):  # it fails unless the file is closed at once
            hdfs_command.run(home, "debug", "recoverLease", "-path", path)
    wait_until(
        lambda: not any(_open_file(home, it) for it in paths), RECOVERY_SECONDS, interval=0.2
    )
    return bool(paths)


def _needs_a_datanode(home: Home, path: str) -> bool:
    """A live writer in mid-block holds a DataNode. One that is still buffering holds none, and is
    taken for dead only if it began before the NameNode did."""
    if not (blocks := _open_file(home, path)):
        return False
    if blocks["lastLocatedBlock"] and not blocks["isLastBlockComplete"]:
        return True
    status = web.webhdfs_call(home, "GET", path, op="GETFILESTATUS")
    started = web.namenode_bean(home, "NameNodeInfo")["NNStartedTimeInMillis"]
    return bool(status and status["FileStatus"]["modificationTime"] < started)


def _open_file(home: Home, path: str) -> dict[str, object] | None:
    answer = web.webhdfs_call(home, "GET", path, op="GET_BLOCK_LOCATIONS", length=1)
    blocks = answer and answer["LocatedBlocks"]
    return dict(blocks) if blocks and blocks["isUnderConstruction"] else None
