"""The cores, the memory and the disks that this host can give."""

from __future__ import annotations

import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from hadoop_lab.cluster.base.folders import text_of

NETWORK_FILE_SYSTEMS = re.compile(r"nfs|cifs|smb|afs|ceph|lustre|gpfs|beegfs|fuse\.|9p|virtiofs")


def cores() -> int:
    """Those that this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def memory_mb(proc: Path = Path("/proc"), cgroups: Path = Path("/sys/fs/cgroup")) -> int:
    """The RAM, or the tightest limit of this process's cgroup and those above it."""
    limits = [int((proc / "meminfo").read_text().split()[1]) * 1024]
    for line in text_of(proc / "self" / "cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers not in ("", "memory"):
            continue
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        relative = Path(group.lstrip("/"))
        for level in (relative, *relative.parents):
            limit = text_of(cgroups / controllers / level / name).strip()
            if limit.isdigit():
                limits.append(int(limit))
    return min(limits) >> 20


def disk(path: Path) -> dict[str, Any]:
    existing = _existing(path)
    return {
        "free_mb": shutil.disk_usage(existing).free >> 20,
        "writable": existing.is_dir() and os.access(existing, os.W_OK | os.X_OK),
    }


def mount(path: Path) -> dict[str, str]:
    """The kind and the options of the file system that has a path, or will have it."""
    found = {"kind": "", "options": ""}
    longest = 0
    for line in text_of(Path("/proc/self/mounts")).splitlines():
        _, point, kind, options = line.split(" ")[:4]
        if path.is_relative_to(point.replace("\\040", " ")) and len(point) >= longest:
            found, longest = {"kind": kind, "options": options}, len(point)
    return found


def place(path: Path) -> dict[str, str]:
    """Hosts share a folder if its entry is the same, and its disk is too or is empty."""
    existing = _existing(path)
    boot = text_of(Path("/proc/sys/kernel/random/boot_id")).strip()
    is_remote = NETWORK_FILE_SYSTEMS.match(mount(path)["kind"])
    return {
        "entry": f"{existing.stat().st_ino}/{path.relative_to(existing)}",
        "disk": "" if is_remote else f"{boot} {existing.stat().st_dev}",
    }


def _existing(path: Path) -> Path:
    return next(level for level in (path, *path.parents) if os.path.exists(level))
