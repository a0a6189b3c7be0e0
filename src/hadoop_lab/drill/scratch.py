"""The drills' own cluster, in a folder beside the user's. Its marker names the drill in hand."""

from pathlib import Path

from hadoop_lab.cluster import forms
from hadoop_lab.cluster.base.folders import entries
from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.forms.interface import Cluster
from hadoop_lab.cluster.node import applications, hdfs_command, health, web
from hadoop_lab.cluster.plan import memory, seats
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.drill import faults
from hadoop_lab.errors import LabError

MARKER = "drill"
WORKERS = 2


def cluster() -> Cluster:
    """Also from a shell that has been pointed at it."""
    users = Home().root
    scratch = Home(users if _marker(users).is_file() else users.with_name(f"{users.name}-drill"))
    if scratch.settings_file.exists():
        return forms.cluster_in(scratch)
    return forms.cluster_in().scratch(scratch.root)


def _marker(root: Path) -> Path:
    return root / MARKER


def in_hand() -> tuple[str, faults.Fault]:
    marker = _marker(cluster().root)
    if not marker.is_file() or (name := marker.read_text()) not in faults.FAULTS:
        raise LabError("No drill has been started. Choose one from: hlab drill list")
    return name, faults.FAULTS[name]


@web.needing_answers()
def start(name: str) -> None:
    scratch = cluster()
    if entries(scratch.root) and not _marker(scratch.root).is_file():
        raise LabError(f"{scratch.root} holds files that no drill made. Move it away first")
    scratch.root.mkdir(0o700, parents=True, exist_ok=True)
    _marker(scratch.root).write_text("")
    _reset(scratch, faults.FAULTS[name])
    faults.write_file(scratch)
    _marker(scratch.root).write_text(name)
    faults.FAULTS[name].apply(scratch)


@web.needing_answers()
def undo() -> None:
    fault = in_hand()[1]
    _reset(scratch := cluster(), fault, keeps_jobs=True)
    fault.undo(scratch)
    if faults.problem_with(scratch, fault):
        faults.write_file(scratch)  # the attempts at a repair may have cost it


def destroy() -> None:
    if (marker := _marker((scratch := cluster()).root)).is_file():
        scratch.destroy()
        marker.unlink()
        if not entries(scratch.root):
            scratch.root.rmdir()


def _reset(scratch: Cluster, fault: faults.Fault, keeps_jobs: bool = False) -> None:
    """Usable again, whatever the drill before and its repairs have left."""
    choices: dict[str, object] = {"workers": WORKERS, "properties": faults.SETTINGS}
    least_mb = memory.least_budget(True, WORKERS, WORKERS)  # room for one job at a time
    choices |= {
        "ha": fault.needs_ha,
        "memory": least_mb + seats.memory_mb(seats.ALL) * fault.needs_ha,
    }
    home = scratch.home
    seen = health.examine(home, round_trip=False) if home.plan_file.exists() else None
    if not seen or all(it["state"] == "stopped" for it in seen.daemons.values()):
        choices["port_offset"] = str(free_offset())
    elif any(health.SAFE_MODE in problem for problem in seen.problems):
        hdfs_command.run(home, "dfsadmin", "-safemode", "leave")
    scratch.up(choices)
    if not keeps_jobs:
        applications.kill_all(scratch.home)
