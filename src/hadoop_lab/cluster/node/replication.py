"""Keeps the files' replication in step with the number of workers."""

import time
from collections.abc import Callable
from typing import Any

from hadoop_lab import output
from hadoop_lab.cluster.base.folders import text_of
from hadoop_lab.cluster.base.waiting import wait_while_moving
from hadoop_lab.cluster.node import web
from hadoop_lab.cluster.plan.home import Home

MOST = 3
RECORD = "workers"
STALL_SECONDS = 45  # a copy that was lost is ordered again within 40 s
RECOUNT_SECONDS = 2  # the NameNode renews its counts once a second


def follow(home: Home, workers: int) -> bool:
    """Give files that have the former default the new one, and none more copies than workers."""
    recorded = recorded_workers(home)
    former = recorded or workers
    if former != workers:
        old, new = min(MOST, former), min(MOST, workers)
        if home.plan.sets_replication:  # the user's own default does not follow
            new = min(old, workers)
        _change(home, lambda copies: new if copies == old else min(copies, workers))
    if recorded != workers:
        home.storage.mkdir(exist_ok=True)
        (home.storage / RECORD).write_text(f"{workers}\n")
    return former != workers


def recorded_workers(home: Home) -> int | None:
    """How many workers the files' replication was last fitted to."""
    text = text_of(home.storage / RECORD).strip()
    return int(text) or None if text.isdecimal() else None


def wait_for_copies(home: Home) -> None:
    def lacking() -> int:
        counts = namesystem(home)
        return int(counts["UnderReplicatedBlocks"] + counts["PendingReplicationBlocks"])

    time.sleep(RECOUNT_SECONDS)
    if not wait_while_moving(lacking, STALL_SECONDS):
        output.progress(f"{lacking()} blocks still lack a copy. See which: hdfs fsck /")


def namesystem(home: Home) -> dict[str, Any]:
    return web.namenode_bean(home, "FSNamesystem")


def _change(home: Home, wanted: Callable[[int], int]) -> None:
    # Not through the hdfs package, which reads #LATEST and % in names as its own syntax.
    folders = [""]
    while folders:
        folder = folders.pop()
        listing = web.webhdfs_call(home, "GET", f"{folder}/", op="LISTSTATUS")
        for status in listing["FileStatuses"]["FileStatus"] if listing else ():
            path, copies = f"{folder}/{status['pathSuffix']}", status["replication"]
            if status["type"] == "DIRECTORY":
                folders.append(path)
            elif wanted(copies) != copies:
                web.webhdfs_call(home, "PUT", path, op="SETREPLICATION", replication=wanted(copies))
