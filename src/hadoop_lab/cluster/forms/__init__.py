"""The three forms of a cluster. Only this package knows which of them a cluster has."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hadoop_lab.cluster.base.locking import lock_home
from hadoop_lab.cluster.plan.home import Home

if TYPE_CHECKING:
    from hadoop_lab.cluster.forms.interface import Cluster
    from hadoop_lab.cluster.node.health import Health


def up(
    home: Home,
    options: Mapping[str, Any],
    inventory: Path | None = None,
    agrees: Callable[[str], bool] = lambda question: False,
) -> None:
    from hadoop_lab.cluster.forms import upgrading

    with lock_home(home.root):
        cluster = cluster_in(home, bool(options.get("docker")), bool(inventory))
        upgrading.up(cluster, options, inventory, agrees)


def examine(home: Home, *, round_trip: bool = True) -> "Health":
    """With the daemons that have no page, which only the form may be able to see."""
    from hadoop_lab.cluster.node import health

    states_from = None if all(home.plan.pages.values()) else cluster_in(home).daemon_states
    return health.examine(home, round_trip=round_trip, states_from=states_from)


def cluster_in(
    home: Home | None = None, wants_docker: bool = False, has_inventory: bool = False
) -> "Cluster":
    """In the form that it has, or else the one that hlab up's options ask for."""
    from hadoop_lab.cluster.plan.settings import Settings

    settings = Settings.load(home := home or Home())
    if wants_docker or settings.docker or sys.platform != "linux":
        from hadoop_lab.cluster.forms.docker.cluster import Docker

        return Docker(home.root)
    if has_inventory or settings.hosts:
        from hadoop_lab.cluster.forms.ssh import Ssh

        return Ssh(home.root)
    from hadoop_lab.cluster.forms.one_machine import OneMachine

    return OneMachine(home.root)
