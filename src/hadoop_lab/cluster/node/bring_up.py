"""The one sequence that brings a node up, for hlab, the roles, the sbin scripts and the image.

Every node starts, the master first, and then every node awaits the cluster. `only` narrows either
half to some daemons, groups or kinds of daemon. A master waits for any JournalNodes and ZooKeeper
servers elsewhere, so a caller that goes from node to node starts their group first.
"""

import contextlib
from collections.abc import Collection
from pathlib import Path

from hadoop_lab.cluster.node import (
    daemons,
    files,
    guards,
    ha_storage,
    leases,
    replication,
    retiring,
    storage,
    upgrading,
    web,
)
from hadoop_lab.cluster.node.usability import Usability
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import QUORUM


@web.needing_answers()
def start(
    home: Home, only: Collection[str] = (), *, may_format: bool = True, check: bool = False
) -> list[str]:
    """Returns a line about each change."""
    planned = home.plan.daemons.items()
    names = [name for name, it in planned if not only or {name, it.group} & {*only}]
    changes = []
    if not check:
        upgrading.prepare_node(home)
        _write_start_files(home)
    quorum = [name for name in names if home.plan.daemons[name].group == QUORUM]
    started = daemons.start(home, quorum, check=check) if quorum else []
    if "namenode" in names:
        changes += upgrading.follow_release(home, check=check)
        if may_format and storage.format_once(home, check=True):
            if not check:
                ha_storage.require_no_other_name_space(home)
                storage.format_once(home)
            changes.append("Formatted HDFS")
        changes += ha_storage.join_first(home, check=check)
    if {*names} & {*home.plan.own("namenode")} and retiring.admit(home, check=check):
        changes.append("Let retired DataNodes back in")
    if "zkfc" in names and not check:
        ha_storage.prepare_election(home)
    rest = [name for name in names if name not in quorum]
    if ha_storage.second_must_join(home, names) and not check:
        started += daemons.start(home, [name for name in rest if name not in ha_storage.SECOND])
        ha_storage.join_second(home)
    started += daemons.start(home, rest, check=check)
    return changes + [f"Started {', '.join(dict.fromkeys(started))}"] * bool(started)


def _write_start_files(home: Home) -> None:
    for path, text in home.plan.start_files.items():
        Path(path).parent.mkdir(0o700, parents=True, exist_ok=True)
        files.reconcile([files.file(Path(path), text)])


@web.needing_answers()
def await_usable(home: Home, kinds: Collection[str] = ()) -> list[str]:
    own = [name for name, it in home.plan.daemons.items() if not kinds or it.kind in kinds]
    usability = Usability(home, own, kinds)
    daemons.wait(home, own, usability.problems)
    guards.prove(home, own)
    if not kinds:
        upgrading.finish(home)
    changes = ["Made the users' folders in HDFS"] * usability.made_folders
    if "namenode" in own and replication.follow(home, home.plan.workers):
        replication.wait_for_copies(home)
        changes.append("Fitted the files' replication to the workers")
    if usability.has_hdfs and home.plan.is_controller:
        with contextlib.suppress(*web.ERRORS):
            changes += ["Closed the files of dead writers"] * leases.recover(home)
    daemons.start_resident(home)
    return changes
