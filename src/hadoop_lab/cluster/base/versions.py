"""What HDFS's VERSION files say about a storage folder, also after a kill in mid-upgrade."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TypedDict

from hadoop_lab.cluster.base.folders import text_of

ROLLING_BACK = "rolling-back"  # in the first name folder, until the DataNodes have followed


class NameSpace(TypedDict):
    layout: int  # 0 if it is not formatted
    former_layout: int  # 0 unless an upgrade can be rolled back
    upgraded_ms: int
    is_rolling_back: bool


def number(folder: Path, name: str) -> int:
    found = re.search(rf"(?m)^{name}=(-?\d+)", text_of(folder / "VERSION"))
    return int(found[1]) if found else 0


def name_space(folder: Path) -> NameSpace:
    """Hadoop renames current to previous.tmp to upgrade, and to removed.tmp to roll back."""
    states = map(folder.joinpath, ("current", "removed.tmp", "previous.tmp", "previous"))
    present, former, *_ = [*(it for it in states if (it / "VERSION").exists()), folder, folder]
    if former.name == "removed.tmp":  # a rollback has only this left to delete
        former = folder
    return {
        "layout": number(present, "layoutVersion"),
        "former_layout": number(former, "layoutVersion"),
        "upgraded_ms": number(present, "cTime"),
        "is_rolling_back": (folder / ROLLING_BACK).exists(),
    }
