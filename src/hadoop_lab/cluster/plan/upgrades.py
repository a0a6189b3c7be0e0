"""Whether HDFS can follow a change of release, and what its owner must first agree to."""

import time

from hadoop_lab.cluster.base.versions import NameSpace
from hadoop_lab.cluster.plan import releases
from hadoop_lab.cluster.plan.node_plan import NodePlan
from hadoop_lab.errors import LabError

FINALIZE = "hdfs dfsadmin -finalizeUpgrade"
UPGRADES, ROLLS_BACK = "This upgrades HDFS", "This rolls HDFS back"
TO_CONFIRM = " To go ahead, add --yes; or for ansible-playbook, -e hlab_confirm=yes"


def may_matter(last: NodePlan | None, plan: NodePlan) -> bool:
    """Whether it is worth starting a node to look at its storage."""
    if not last or last.release == plan.release == min(releases.RELEASES):
        return False
    return last.release != plan.release or _is_reshaped(last, plan)


def require_possible(
    stored: NameSpace, last: NodePlan | None, plan: NodePlan, is_confirmed: bool
) -> None:
    """`last` and `plan` are the master's. A plan that was written has been agreed to."""
    if not stored["layout"]:
        return
    present, wanted = releases.of_layout(stored["layout"]), plan.release
    former = releases.of_layout(stored["former_layout"]) if stored["former_layout"] else present
    if stored["is_rolling_back"] and wanted != former:
        raise LabError(f"A rollback was cut short. First finish it: hlab up --hadoop {former}")
    if last and _is_reshaped(last, plan) and not present == wanted == former:
        raise LabError(
            "A rollback needs the same daemons as the upgrade had, so the workers and --ha cannot "
            f"change with the release, or before you keep an upgrade for good: {FINALIZE}"
        )
    if present == wanted:
        return
    if _is_ha(plan):
        raise LabError(
            "HDFS changes release with one NameNode. First take HA off: hlab up --no-ha. "
            "It can come back afterwards"
        )
    question = _upgrade(stored, present, wanted) if wanted > present else None
    question = question or _rollback(stored, present, former, wanted)
    if not (is_confirmed or (last and last.release == wanted)):
        raise LabError(question + TO_CONFIRM)


def question_in(fault: LabError) -> str:
    """Empty for any other fault. It is found in the text, which may have come through Ansible."""
    said = str(fault).removesuffix(TO_CONFIRM)
    starts = [said.index(it) for it in (UPGRADES, ROLLS_BACK) if it in said]
    return said[starts[0] :] if starts and said != str(fault) else ""


def _upgrade(stored: NameSpace, present: str, wanted: str) -> str:
    if stored["former_layout"]:
        raise LabError(f"HDFS has an earlier upgrade that is not finalized. First run: {FINALIZE}")
    return (
        f"{UPGRADES} from Hadoop {present} to {wanted}. Running jobs end, and every file stays. "
        f"The only way back is a rollback, which loses all that is written on Hadoop {wanted}."
    )


def _rollback(stored: NameSpace, present: str, former: str, wanted: str) -> str:
    if former != wanted:
        raise LabError(
            f"HDFS is in Hadoop {present}'s format, which Hadoop {wanted} cannot read, and there "
            "is no upgrade left to roll back. Copy your files out with hdfs dfs -get, and into a "
            f"new cluster in another HLAB_HOME; or stay with: hlab up --hadoop {present}"
        )
    since = time.strftime("%Y-%m-%d %H:%M %Z", time.localtime(stored["upgraded_ms"] / 1000))
    return (
        f"{ROLLS_BACK} to Hadoop {wanted}, as it was at the upgrade on {since}. Every change "
        "since then is lost: new and changed files, job history and Hive's tables."
    )


def _is_ha(plan: NodePlan) -> bool:
    return "dfs.nameservices" in plan.properties


def _is_reshaped(last: NodePlan, plan: NodePlan) -> bool:
    are_others = (
        last.datanodes and plan.datanodes and last.datanodes.keys() != plan.datanodes.keys()
    )
    return bool(are_others) or (last.workers, _is_ha(last)) != (plan.workers, _is_ha(plan))
