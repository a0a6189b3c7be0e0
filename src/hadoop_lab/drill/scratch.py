"""The drills' own cluster, in a folder beside the user's. Its marker names the drill in hand."""

import sys
from pathlib import Path

from hadoop_lab.cluster import applications, control, facts
from hadoop_lab.cluster.config import memory
from hadoop_lab.cluster.home import Home
from hadoop_lab.cluster.node import hdfs_command, health
from hadoop_lab.drill import faults
from hadoop_lab.errors import LabError
from hadoop_lab.local.testing import free_offset

MARKER = "drill"
WORKERS = 2


def home() -> Home:
    """Also from a shell that has been pointed at it."""
    root = Home().root
    return Home(root if _marker(root).is_file() else root.with_name(f"{root.name}-drill"))


def _marker(root: Path) -> Path:
    return root / MARKER


def in_hand() -> tuple[str, faults.Fault]:
    marker = _marker(home().root)
    if not marker.is_file() or (name := marker.read_text()) not in faults.FAULTS:
        raise LabError("No drill has been started. Choose one from: hlab drill list")
    return name, faults.FAULTS[name]


def start(name: str) -> None:
    if sys.platform != "linux":
        raise LabError("Drills reach into the scratch cluster's processes and disks, so need Linux")
    scratch = home()
    if facts.entries(scratch.root) and not _marker(scratch.root).is_file():
        raise LabError(f"{scratch.root} holds files that no drill made. Move it away first")
    scratch.root.mkdir(0o700, parents=True, exist_ok=True)
    _marker(scratch.root).write_text("")
    _reset(scratch)
    faults.write_file(scratch := home())
    _marker(scratch.root).write_text(name)
    faults.FAULTS[name].apply(scratch)


def undo() -> None:
    fault = in_hand()[1]
    _reset(home(), keeps_jobs=True)
    fault.undo(home())
    if faults.problem_with(home(), fault):
        faults.write_file(home())  # the attempts at a repair may have cost it


def destroy() -> None:
    if (marker := _marker((scratch := home()).root)).is_file():
        control.destroy(scratch)
        marker.unlink()
        if not facts.entries(scratch.root):
            scratch.root.rmdir()


def _reset(scratch: Home, keeps_jobs: bool = False) -> None:
    """Usable again, whatever the drill before and its repairs have left."""
    choices: dict[str, object] = {"workers": WORKERS, "properties": faults.SETTINGS}
    choices["memory"] = memory.least_budget(True, WORKERS, WORKERS)  # room for one job at a time
    seen = health.examine(scratch, round_trip=False) if scratch.plan_file.exists() else None
    if not seen or all(it["state"] == "stopped" for it in seen.daemons.values()):
        choices["port_offset"] = str(free_offset())
    elif any(health.SAFE_MODE in problem for problem in seen.problems):
        hdfs_command.run(scratch, "dfsadmin", "-safemode", "leave")
    control.up(Home(scratch.root), choices)
    if not keeps_jobs:
        applications.kill_all(Home(scratch.root))
