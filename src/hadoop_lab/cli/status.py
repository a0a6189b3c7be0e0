import json
import sys
from dataclasses import asdict

import click

from hadoop_lab import output


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print it all as one JSON object.")
def command(as_json: bool) -> None:
    """Show daemons, nodes, space and pages. Exits 0 only if the cluster is usable."""
    from hadoop_lab.cluster.node import health
    from hadoop_lab.cluster.plan.home import Home

    home = Home()
    if as_json and not home.plan_file.exists():
        seen, pages = health.Health(problems=[f"There is no cluster in {home.root}"]), {}
    else:
        seen, pages = health.examine(home), home.plan.pages
    if as_json:
        summary = {"usable": not seen.problems, "home": str(home.root), "pages": pages}
        output.result(json.dumps(summary | asdict(seen), indent=2))
        sys.exit(bool(seen.problems))

    rows = [
        (name, it["state"], str(it["pid"] or "-"), pages[name]) for name, it in seen.daemons.items()
    ]
    output.table(("Daemon", "State", "Pid", "Page"), rows)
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
    else:
        output.result("The cluster is usable.")
    sys.exit(bool(seen.problems))
