import json
import sys

import click

from hadoop_lab import output
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

ANSWER_SECONDS = 2


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the findings as one JSON object.")
@click.option("--fix", is_flag=True, help="Apply the remedies that cannot lose data.")
def command(as_json: bool, fix: bool) -> None:
    """Name each fault's cause and remedy. Exits 1 if there is any."""
    from hadoop_lab import diagnose
    from hadoop_lab.cluster.node import web

    if fix:
        fixes = {it.fix: it for it in diagnose.examine(Home()) if it.fix}
        # Starting daemons waits for a usable cluster, which the other fixes may bring about.
        for apply in sorted(fixes, key=lambda it: it is diagnose.evidence.start_up):
            output.progress(f"Fixing: {fixes[apply].cause.splitlines()[0]}")
            try:
                apply(Home())
            except (LabError, *web.ERRORS) as fault:
                output.error(str(fault))
    web.timeout_seconds = ANSWER_SECONDS
    findings = diagnose.examine(Home())
    if as_json:
        listed = [vars(it) | {"fix": bool(it.fix)} for it in findings]
        output.result(json.dumps({"healthy": not findings, "findings": listed}, indent=2))
    else:
        output.result("\n".join(f"- {it}" for it in findings) or "No fault found.")
        if not fix and any(it.fix for it in findings):
            output.progress("hlab doctor --fix applies the remedies that cannot lose data.")
    sys.exit(bool(findings))
