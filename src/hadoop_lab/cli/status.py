import json
import sys
from dataclasses import asdict
from typing import Any

import click

from hadoop_lab import output


def _state(daemon: dict[str, Any]) -> str:
    if daemon["state"] != "running" or daemon.get("role", "ready") == "ready":
        return str(daemon["state"])
    return f"running, {daemon['id']} {daemon['role'] or 'not answering'}".replace("  ", " ")


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print it all as one JSON object.")
def command(as_json: bool) -> None:
    """Show daemons, nodes, space and pages. Exits 0 only if the cluster is usable."""
    from hadoop_lab.cluster import forms
    from hadoop_lab.cluster.node import health
    from hadoop_lab.cluster.plan import releases
    from hadoop_lab.cluster.plan.home import Home

    home = Home()
    if as_json and not home.plan_file.exists():
        seen, pages = health.Health(problems=[f"There is no cluster in {home.root}"]), {}
    else:
        pages = {name: url for name, url in home.plan.pages.items() if url}
        seen = forms.examine(home)
    version = releases.named(home.plan.release).version if pages else None
    if as_json:
        summary = {
            "usable": not seen.problems,
            "home": str(home.root),
            "pages": pages,
            "hadoop": version,
        }
        output.result(json.dumps(summary | asdict(seen), indent=2))
        sys.exit(bool(seen.problems))

    rows = [
        (name, _state(it), str(it["pid"] or "-"), pages.get(name, "-"))
        for name, it in seen.daemons.items()
    ]
    output.table(("Daemon", "State", "Pid", "Page"), rows)
    output.result(f"Hadoop {version}")
    if seen.space:
        used, free = (seen.space[part] / 2**20 for part in ("used", "free"))
        output.result(
            f"HDFS: DataNodes {len(seen.datanodes)}, {used:,.0f} MB used, {free:,.0f} MB free"
        )
    if nodes := seen.nodemanagers:
        used, total = (sum(node[part] for node in nodes) for part in ("used_mb", "memory_mb"))
        output.result(f"YARN: NodeManagers {len(nodes)}, {used:,} of {total:,} MB in use")
    if seen.daemons and all(it["state"] == "stopped" for it in seen.daemons.values()):
        output.result("The cluster is down. Start it: hlab up")
    elif seen.problems:
        output.result("\n- ".join(["Not usable (hlab up starts what is missing):", *seen.problems]))
    elif seen.warnings:
        heading = "The cluster is usable, but may not outlive another failure (hlab up helps):"
        output.result("\n- ".join([heading, *seen.warnings]))
    else:
        output.result("The cluster is usable.")
    sys.exit(bool(seen.problems))
