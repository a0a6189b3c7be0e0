"""Daemons that are not running, or do not answer."""

from collections.abc import Iterator

from hadoop_lab.cluster.node import logs, supervisor
from hadoop_lab.cluster.plan import add_ons
from hadoop_lab.cluster.plan.node_plan import kind_of
from hadoop_lab.diagnose.evidence import Evidence, Finding, start_up

WITHOUT = {
    "namenode": "HDFS refuses connections",
    "secondarynamenode": "the edit log grows with no checkpoint",
    "datanode": "blocks on it cannot be read or written",
    "resourcemanager": "no job can be submitted",
    "nodemanager": "no job can run on that worker",
    "historyserver": "finished jobs' pages and log links are dead",
}
WITHOUT_A_MEMBER = {
    "namenode": "HDFS has no NameNode to fail over to",
    "resourcemanager": "YARN has no ResourceManager to fail over to",
    "zkfc": "its NameNode cannot become active",
    "journalnode": "the edit log has one copy less",
    "zookeeper": "elections have one vote less",
}


def not_running(evidence: Evidence) -> Iterator[Finding]:
    states = {name: daemon["state"] for name, daemon in evidence.health.daemons.items()}
    if set(states.values()) == {"stopped"}:
        yield Finding("down", "The cluster is not running.", "Start it: hlab up", start_up)
        return
    added = add_ons.daemons_of(evidence.home.plan.add_ons)
    without = WITHOUT | {kind: daemon.without for kind, daemon in added.items()}
    without |= WITHOUT_A_MEMBER if evidence.home.plan.members else {}
    for name, state in states.items():
        cause = f"The {name} is {state}, so {without[kind_of(name)]}."
        if state == "dead":
            cause += f" It ended with:\n{logs.last_error(evidence.home, name)}"
            yield Finding("daemon", cause, "Fix that, and start it again: hlab up", start_up)
        elif state == "starting":
            yield Finding("daemon", cause, f"Wait a moment. If it lasts: hlab logs {name}")
        elif state != "running":
            yield Finding("daemon", cause, "Start it: hlab up", start_up)


def silent(evidence: Evidence) -> Iterator[Finding]:
    for text in evidence.health.problems:
        if text.startswith(supervisor.SILENT):
            yield Finding("supervisor", text)
    for name in ("namenode", "resourcemanager"):
        if any(text.startswith(f"The {name} does not answer") for text in evidence.health.problems):
            yield Finding(
                "silent",
                f"The {name} is running but does not answer: it is paused, or the machine is busy.",
                "Try again. If it lasts: hlab down && hlab up",
            )


RULES = (not_running, silent)
