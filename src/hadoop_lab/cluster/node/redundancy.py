"""What a highly available cluster lacks: to work at all, or to outlive the next failure."""

from collections.abc import Mapping
from typing import Any

from hadoop_lab.cluster.base.roles import ACTIVE, PATHS, STANDBY
from hadoop_lab.cluster.plan.node_plan import kind_of

States = Mapping[str, Mapping[str, Any]]

NO_QUORUM = "have lost their quorum"
TITLES = {"journalnode": "JournalNodes", "zookeeper": "ZooKeeper servers"}


def of_kind(states: States, kind: str) -> States:
    return {name: it for name, it in states.items() if kind_of(name) == kind}


def lacking_quorum(states: States, kind: str) -> list[str]:
    """Those of that kind that are out, if they leave no majority."""
    group = of_kind(states, kind)
    out = [name for name, it in group.items() if not it["role"]]
    return out if 2 * len(out) >= len(group) else []


def lacking_active(states: States, kind: str) -> str:
    """What the two of that kind are instead, if neither is active."""
    pair = of_kind(states, kind).values()
    if not pair or any(it["role"] == ACTIVE for it in pair):
        return ""
    return f"No {kind} is active: " + " and ".join(f"{it['id']} is {_doing(it)}" for it in pair)


def problems(states: States) -> list[str]:
    """`states` are the members', with their roles."""
    found = [
        f"The {title} {NO_QUORUM}: {', '.join(out)} cannot vote"
        for kind, title in TITLES.items()
        if (out := lacking_quorum(states, kind))
    ]
    return found + [fault for kind in PATHS if (fault := lacking_active(states, kind))]


def warnings(states: States) -> list[str]:
    def is_ready(name: str) -> bool:
        role = states[name]["role"]
        return role in (ACTIVE, STANDBY) if kind_of(name) in PATHS else bool(role)

    return [f"The {name} is {_doing(it)}" for name, it in states.items() if not is_ready(name)]


def _doing(daemon: Mapping[str, Any]) -> str:
    if daemon["state"] != "running":
        return str(daemon["state"])
    return str(daemon["role"] or "not answering")
