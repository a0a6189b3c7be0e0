"""Faults of a highly available cluster: a lost quorum, no active side, a silent member."""

from collections.abc import Iterator

from hadoop_lab.cluster.node import redundancy
from hadoop_lab.cluster.plan.node_plan import kind_of
from hadoop_lab.diagnose.evidence import Evidence, Finding, start_up

WITHOUT_QUORUM = {
    "journalnode": "HDFS can acknowledge no change, and an active NameNode ends itself",
    "zookeeper": "no NameNode can take over, and no ResourceManager stays active",
}
WITHOUT_ACTIVE = {
    "namenode": "HDFS can be neither read nor written",
    "resourcemanager": "no job can be submitted, and running ones wait",
}


def _members(evidence: Evidence) -> redundancy.States:
    """None while the whole cluster is down, which another rule says."""
    states = evidence.health.daemons
    if {it["state"] for it in states.values()} == {"stopped"}:
        return {}
    return {name: it for name, it in states.items() if name in evidence.home.plan.members}


def lost_quorum(evidence: Evidence) -> Iterator[Finding]:
    members = _members(evidence)
    for kind, effect in WITHOUT_QUORUM.items():
        if out := redundancy.lacking_quorum(members, kind):
            count = len(redundancy.of_kind(members, kind))
            yield Finding(
                "quorum",
                f"The {redundancy.TITLES[kind]} {redundancy.NO_QUORUM}: {count - len(out)} of "
                f"{count} can vote, and it takes {count // 2 + 1}. So {effect}.",
                f"Nothing that was acknowledged is lost. Bring back {' or '.join(out)}: hlab up",
                start_up,
            )


def no_active_side(evidence: Evidence) -> Iterator[Finding]:
    members = _members(evidence)
    for kind, effect in WITHOUT_ACTIVE.items():
        if fault := redundancy.lacking_active(members, kind):
            elector = "a quorum, and a zkfc for its NameNode" if kind == "namenode" else "ZooKeeper"
            yield Finding(
                "no-active",
                f"{fault}, so {effect}.",
                f"A failover takes a few seconds, and needs {elector}. If it lasts: hlab up",
                start_up,
            )


def silent_members(evidence: Evidence) -> Iterator[Finding]:
    members = _members(evidence)
    for name, daemon in members.items():
        is_outvoted = kind_of(name) == "zookeeper" and redundancy.lacking_quorum(
            members, "zookeeper"
        )
        if daemon["state"] == "running" and not daemon["role"] and not is_outvoted:
            yield Finding(
                "silent",
                f"The {name} is running but does not answer: it is paused, or the machine is busy.",
                "Try again. If it lasts: hlab down && hlab up",
            )


RULES = (lost_quorum, no_active_side, silent_members)
