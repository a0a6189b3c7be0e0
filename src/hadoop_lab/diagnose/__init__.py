"""One small rule a fault. A rule looks at a Scene, and yields a Finding for each fault it sees."""

from collections.abc import Iterable

from hadoop_lab.cluster.home import Home
from hadoop_lab.cluster.node import web
from hadoop_lab.diagnose import daemons, hdfs, settings, setup, storage, yarn
from hadoop_lab.diagnose.scene import Finding, Rule, Scene
from hadoop_lab.errors import LabError

# Causes before their effects.
EVERY_RULE = tuple(
    rule for module in (setup, settings, storage, daemons, hdfs, yarn) for rule in module.RULES
)
OF_A_START = (*storage.RULES, hdfs.safe_mode, hdfs.no_datanode_takes_writes, yarn.unhealthy_nodes)
OF_A_WAITING_JOB = (storage.full_disk, *yarn.RULES)


def examine(home: Home, rules: Iterable[Rule] = EVERY_RULE) -> list[Finding]:
    if not home.plan_file.exists():
        return list(setup.missing_cluster(home))
    if damage := list(setup.damaged_plan(home)):
        return damage
    scene = Scene(home)
    findings: list[Finding] = []
    for rule in rules:
        try:
            findings += rule(scene)
        except (*web.ERRORS, LabError):
            continue  # what it needs is down, which another rule says
    return findings
