"""The controller's steps, as the playbook calls them."""

import json
import os
import sys
from pathlib import Path

import click

from hadoop_lab import output
from hadoop_lab.cluster.config.decide import decide
from hadoop_lab.cluster.install import steps
from hadoop_lab.cluster.install.cache import Cache
from hadoop_lab.errors import LabError

# hlab up's options travel beside Ansible, which would read braces in a value as a template.
OPTIONS_VARIABLE = "HLAB_UP_OPTIONS"


@click.group()
def controller() -> None:
    pass


@controller.command()
def plan() -> None:
    """Read every host's facts and inventory values on stdin; print each host's plan."""
    hosts = json.load(sys.stdin)
    if len(hosts) != 1 or not all(host["is_controller"] for host in hosts):
        raise LabError(
            f"The inventory names {', '.join(host['name'] for host in hosts)}, but this release "
            "provisions one node, on this machine. Put localhost alone in master and workers"
        )
    (host,) = hosts
    if missing := {"master", "workers"} - set(host["groups"]):
        raise LabError(f"The inventory has no host in {min(missing)}. Add {host['name']} to it")
    typed = json.loads(os.environ.get(OPTIONS_VARIABLE, "{}"))
    # A run with no inventory and no --extra-vars keeps the values of the last one that had some.
    given = host["has_inventory"] or any(host["inventory"].values())
    decision = decide(host["facts"], sys.executable, typed, host["inventory"] if given else None)
    for note in decision.notes:
        output.progress(note)
    texts = {"settings_text": decision.settings.dumps(), "plan_text": json.dumps(decision.plan)}
    output.result(json.dumps({host["name"]: decision.plan | texts}))


@controller.command()
@click.argument("cache", type=Path)
@click.argument("step", type=click.Choice(list(steps.STEPS)))
@click.option("--check", type=bool, default=False)
def install(cache: Path, step: str, check: bool) -> None:
    output.result("changed" if steps.ensure(Cache(cache), step, check=check) else "ok")


if __name__ == "__main__":
    try:
        controller()
    except LabError as fault:
        sys.exit(str(fault))
