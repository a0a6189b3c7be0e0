"""The memory and the disk space that this host can give."""

from __future__ import annotations

import os
import shutil
from pathlib import Path
from typing import Any

from hadoop_lab.cluster.base.folders import text_of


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
    existing = next(level for level in (path, *path.parents) if os.path.exists(level))
    return {
        "free_mb": shutil.disk_usage(existing).free >> 20,
        "writable": existing.is_dir() and os.access(existing, os.W_OK | os.X_OK),
    }
