"""Whether this machine's disk has room for HDFS. Launchers import this, so it stays light."""

import os
import sys

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

MB = 1 << 20


def size(text: str) -> int:
    """Bytes from a property's value, such as 128m."""
    text = text.strip().lower()
    return int(text.rstrip("kmgt")) << 10 * ("kmgt".find(text[-1]) + 1)


def block_size(home: Home) -> int:
    return size(home.setting("dfs.blocksize") or "128m")


def fault(home: Home, wanted: int = 0) -> str | None:
    """A DataNode keeps its reserve, and takes a block only if a whole one would fit."""
    folders = home.plan.storage["dfs.datanode.data.dir"]
    present = list(filter(os.path.isdir, folders))
    if sys.platform != "linux" or home.plan.is_networked or not present:
        return None
    free = sum((disk := os.statvfs(folder)).f_bavail * disk.f_frsize for folder in present)
    needed = size(home.setting("dfs.datanode.du.reserved") or "0") + max(wanted, block_size(home))
    if free >= needed:
        return None
    return (
        f"The disk of {present[0]} is too full: it has {free // MB:,} MB free, and HDFS needs "
        f"{needed // MB:,} MB{' for this' * bool(wanted)}. Free some space there, or in HDFS "
        "(hdfs dfs -rm -r -skipTrash .Trash PATH), and then run: hlab up"
    )


def require(home: Home, wanted: int = 0) -> None:
    if text := fault(home, wanted):
        raise LabError(text)
