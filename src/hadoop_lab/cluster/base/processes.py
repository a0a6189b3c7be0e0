"""A cluster's processes and this machine's ports, from /proc."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from hadoop_lab.cluster.base.folders import entries, text_of

# Every process of a cluster, tasks included, has its HLAB_HOME in this variable.
PROCESS_MARK = "HLAB_PROCESS_OF"
LISTENING = "0A"


def cluster_pids(home: Path) -> list[int]:
    mark = os.fsencode(f"{PROCESS_MARK}={home}")
    pids = []
    for pid in filter(str.isdigit, entries(Path("/proc"))):
        with contextlib.suppress(OSError):
            if mark in Path("/proc", pid, "environ").read_bytes().split(b"\0"):
                pids.append(int(pid))
    return pids


def listening_ports(table: str = "tcp") -> dict[str, int]:
    """Each listening socket's port, by the name that the socket has in /proc/PID/fd."""
    rows = map(str.split, text_of(Path("/proc/net", table)).splitlines()[1:])
    return {f"socket:[{r[9]}]": int(r[1].split(":")[1], 16) for r in rows if r[3] == LISTENING}


def foreign_ports(home: Path) -> list[int]:
    """The ports on which something other than this cluster listens."""
    ports = {**listening_ports(), **listening_ports("tcp6")}
    for pid in cluster_pids(home):
        for descriptor in entries(Path(f"/proc/{pid}/fd")):
            with contextlib.suppress(OSError):
                ports.pop(os.readlink(f"/proc/{pid}/fd/{descriptor}"), None)
    return sorted(set(ports.values()))
