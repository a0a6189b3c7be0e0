"""The one sequence that brings a node up, for hlab, the roles, the sbin scripts and the image.

Every node starts, the master first, and then every node awaits the cluster. `only` narrows either
half to some daemons, groups or kinds of daemon.
"""

import contextlib
from collections.abc import Collection

from hadoop_lab.cluster.node import (
    daemons,
    guards,
    leases,
    replication,
    retiring,
    storage,
    upgrading,
    web,
)
from hadoop_lab.cluster.node.usability import Usability
from hadoop_lab.cluster.plan.home import Home


def start(
    home: Home, only: Collection[str] = (), *, may_format: bool = True, check: bool = False
) -> list[str]:
    """Returns a line about each change."""
    planned = home.plan.daemons.items()
    names = [name for name, it in planned if not only or {name, it.group} & {*only}]
    changes = []
    if not check:
        upgrading.prepare_node(home)
    if "namenode" in names:
        changes += upgrading.follow_release(home, check=check)
        if may_format and storage.format_once(home, check=check):
            changes.append("Formatted HDFS")
        if retiring.admit(home, check=check):
            changes.append("Let retired DataNodes back in")
    if started := daemons.start(home, names, check=check):
        changes.append(f"Started {', '.join(started)}")
    return changes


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
