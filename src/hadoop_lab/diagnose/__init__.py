"""One small rule a fault. A rule looks at the Evidence, and yields a Finding for each fault."""

from collections.abc import Iterable

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.diagnose import daemons, ha, hdfs, nodes, settings, setup, storage, yarn
from hadoop_lab.diagnose.evidence import Evidence, Finding, Rule

# Causes before their effects.
EVERY_RULE = (
    *(*setup.RULES, nodes.on_every_node("install", "storage"), *settings.RULES),
    *(*ha.RULES, *daemons.RULES, *hdfs.RULES, *yarn.RULES),
)
RULES_FOR_A_FAILED_START = (
    nodes.on_every_node("storage"),
    *(hdfs.safe_mode, hdfs.no_datanode_takes_writes, yarn.unhealthy_nodes),
)
RULES_FOR_A_WAITING_JOB = (storage.full_disk, *yarn.RULES)


def examine(home: Home, rules: Iterable[Rule] = EVERY_RULE) -> list[Finding]:
    if not home.plan_file.exists():
        return list(setup.missing_cluster(home))
    if damage := list(setup.damaged_plan(home)):
        return damage
    return Evidence(home).findings(rules)
