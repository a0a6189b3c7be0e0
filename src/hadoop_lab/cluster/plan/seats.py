"""High availability has three seats, each with its daemons. This gives them to hosts.

Seats 1 and 2 are the masters. The third only makes a majority possible.
"""

from collections.abc import Sequence
from dataclasses import replace

from hadoop_lab.cluster.plan.node_plan import NodePlan
from hadoop_lab.cluster.plan.topology import Host, master_of
from hadoop_lab.errors import LabError

MEMORY_MB = {1: 256, 2: 768, 3: 256}  # beyond that of a plain cluster's master
ALL = tuple(MEMORY_MB)


def memory_mb(seats: Sequence[int]) -> int:
    return sum(MEMORY_MB[seat] for seat in seats)


def assign(hosts: Sequence[Host], wants_ha: bool | None) -> tuple[list[Host], list[str]]:
    """The hosts with their seats, and any notes about them."""
    first = master_of(hosts)
    second = next((host for host in hosts if host.is_second_master), None)
    if second and wants_ha is None:
        raise LabError(
            "The inventory's group master has 2 hosts, which is for high availability. Switch that "
            "on with hlab up --ha or hlab_ha: true, or give the group one host"
        )
    if not wants_ha:
        return list(hosts), [f"Without HA, {second.name} runs no master's daemon"] if second else []
    others = [it for it in hosts if it.is_node and it is not first and it is not second]
    if others and not second:
        raise LabError(
            f"High availability needs two hosts in the inventory's group master, and it has only "
            f"{first.name}. Add another, which may also be a worker; or: hlab up --no-ha"
        )
    third = max(others, key=_had_a_journalnode, default=first)
    holders = dict(zip(ALL, (first, second or first, third), strict=True))
    notes = [
        f"With no third host, {first.name} has two of the three JournalNodes and ZooKeepers, so "
        "the cluster cannot outlive that host. Add a worker"
    ] * bool(second and not others)
    return [replace(it, seats=tuple(n for n in ALL if holders[n] is it)) for it in hosts], notes


def have_changed(last: NodePlan | None, plan: NodePlan) -> bool:
    """Whether JournalNodes of `last` go or move, so that the first NameNode needs their edits."""

    def places(of: NodePlan) -> dict[str, str]:
        return {name: member["node"] for name, member in of.members.items()}

    return bool(last and last.members and places(last) != places(plan))


def _had_a_journalnode(host: Host) -> bool:
    last = NodePlan.parse(host.facts.get("last_plan"))
    return bool(last and "journalnode3" in last.daemons)
