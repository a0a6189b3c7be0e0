"""etc/hadoop/workers. Hadoop's scripts start what it lists; here it reports what was planned."""

import socket
from urllib.parse import urlsplit

from hadoop_lab.cluster.base.folders import text_of
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NodePlan, kind_of
from hadoop_lab.errors import LabError

NAME = "workers"


def text(plan: NodePlan) -> str:
    return "".join(f"{host}\n" for host in dict.fromkeys(_host(plan, it) for it in _workers(plan)))


def hosts_in(listed: str) -> list[str]:
    return [host for line in listed.splitlines() for host in line.partition("#")[0].split()]


def names_of(plan: NodePlan, daemon: str) -> set[str]:
    """All that a user may call its host."""
    names = {host := _host(plan, daemon), daemon.partition("@")[2] or host}
    if daemon in plan.daemons:
        own = socket.gethostname()
        names |= {"localhost", "127.0.0.1", plan.address, own, own.partition(".")[0]}
    return names


def require_as_planned(home: Home) -> None:
    listed = hosts_in(text_of(file := home.conf / NAME))
    workers = [names_of(home.plan, it) for it in _workers(home.plan)]
    are_known = all(any(host in names for names in workers) for host in listed)
    if listed and not (are_known and all(names.intersection(listed) for names in workers)):
        raise LabError(
            f"{file} lists {', '.join(listed)}, but this cluster's workers are on "
            f"{', '.join(text(home.plan).split())}. hlab up chooses them, and writes the file "
            "again: give it --workers N for this machine, or -i INVENTORY for other hosts"
        )


def _workers(plan: NodePlan) -> list[str]:
    return [name for name in plan.pages if kind_of(name) == "datanode"]


def _host(plan: NodePlan, daemon: str) -> str:
    return urlsplit(plan.pages[daemon]).hostname or daemon.partition("@")[2] or plan.address
