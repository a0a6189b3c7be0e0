"""Erasure coding: each block of a group needs a DataNode of its own."""

import re
from collections.abc import Iterator

from hadoop_lab.cluster.node import web
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError


def units(policy: str) -> tuple[int, int]:
    """The data and the parity blocks in a group of RS-6-3-1024k; none for any other name."""
    found = re.fullmatch(r"[A-Z-]+-(\d+)-(\d+)-\d+k", policy)
    return (int(found[1]), int(found[2])) if found else (0, 0)


def require_enough(home: Home, staying: int) -> None:
    """Before workers leave. HDFS would let them go with blocks that a group cannot do without."""
    for path, policy in _striped(home, ""):
        if (needed := sum(units(policy))) > staying:
            raise LabError(
                f"{path} is erasure coded with {policy}, which needs {needed} workers, and "
                f"{staying} would stay, so none was removed. Copy it to a folder without a "
                f"policy (hdfs dfs -cp), then: hdfs dfs -rm -r -skipTrash {path}"
            )


def _striped(home: Home, folder: str) -> Iterator[tuple[str, str]]:
    listing = web.webhdfs_call(home, "GET", f"{folder}/", op="LISTSTATUS")
    for status in listing["FileStatuses"]["FileStatus"] if listing else ():
        path = f"{folder}/{status['pathSuffix']}"
        if policy := status.get("ecPolicy"):
            yield path, policy
        if status["type"] == "DIRECTORY":
            yield from _striped(home, path)
