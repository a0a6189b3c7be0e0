"""Rules that read a node's own disk. They run there: python -m hadoop_lab.diagnose KIND..."""

import json
from collections.abc import Iterator

from hadoop_lab.cluster import forms
from hadoop_lab.cluster.forms.interface import PYTHON
from hadoop_lab.diagnose import install, storage
from hadoop_lab.diagnose.evidence import Evidence, Finding, Rule, start_up
from hadoop_lab.errors import LabError

KINDS = {"install": install.RULES, "storage": storage.RULES}


def on_every_node(*kinds: str) -> Rule:
    def rule(evidence: Evidence) -> Iterator[Finding]:
        cluster = forms.cluster_in(evidence.home)

        def findings_of(node: str) -> list[Finding]:
            if cluster.is_here(node):
                return evidence.findings(it for kind in kinds for it in KINDS[kind])
            try:
                said = cluster.run(node, [*PYTHON, "hadoop_lab.diagnose", *kinds])
            except LabError:
                return []  # it is down, which the rules about daemons say
            return [
                Finding(name, f"On {node}: {cause}", remedy, start_up if has_fix else None)
                for name, cause, remedy, has_fix in json.loads(said)
            ]

        for found in cluster.each(findings_of):
            yield from found

    return rule
