"""Settings that are allowed, since a lesson may want them, but that break jobs."""

import re
from collections.abc import Iterator

from hadoop_lab.cluster.plan import hand_edits
from hadoop_lab.diagnose.evidence import Evidence, Finding, start_up

# A property, its harmful values, and what they do.
HARMFUL = {
    "yarn.nodemanager.vmem-check-enabled": (
        "true",
        "containers are killed for address space that they reserve and never use",
    ),
    "mapreduce.framework.name": (
        "(?!yarn$).*",
        "jobs run inside the client, as job_local, and never appear on the applications page",
    ),
    "yarn.log-aggregation-enable": ("false", "finished jobs' log links are dead"),
}


def unapplied_edits(evidence: Evidence) -> Iterator[Finding]:
    if files := hand_edits.edited_files(evidence.home):
        lost = "; without its settings, jobs would run as job_local" * bool(
            files.get("mapred-site.xml")
        )
        yield Finding(
            "edits",
            f"You edited or deleted {' and '.join(files)}, and no start has taken that in{lost}.",
            "Save your edits, and get the kit's other settings back: hlab up",
            start_up,
        )


def harmful_values(evidence: Evidence) -> Iterator[Finding]:
    for name, (pattern, effect) in HARMFUL.items():
        value = (evidence.home.setting(name) or "").strip()
        if value and re.fullmatch(pattern, value, re.IGNORECASE):
            cause = f"{name} is {value}, so {effect}."
            yield Finding("setting", cause, f"Return to the kit's value: hlab up --unset {name}")


def too_many_copies(evidence: Evidence) -> Iterator[Finding]:
    copies, workers = (
        (evidence.home.setting("dfs.replication") or "").strip(),
        evidence.home.plan.workers,
    )
    if copies.isdecimal() and int(copies) > workers:
        yield Finding(
            "replication",
            f"dfs.replication is {copies}, but only {workers} DataNode(s) can hold copies.",
            "Let it follow the workers: hlab up --unset dfs.replication",
        )


RULES = (unapplied_edits, harmful_values, too_many_copies)
