"""The controller's steps, as the playbooks call them. They read and print JSON."""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path

import click

from hadoop_lab import output
from hadoop_lab.cluster.base import facts
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.base.folders import folder
from hadoop_lab.cluster.forms.playbook import OPTIONS_VARIABLE
from hadoop_lab.cluster.install import steps
from hadoop_lab.cluster.node import packages
from hadoop_lab.cluster.plan import host_variables, inventory
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NodePlan
from hadoop_lab.cluster.plan.settings import Settings
from hadoop_lab.cluster.plan.topology import LOCAL_NAME, Host, master_of
from hadoop_lab.errors import LabError


@click.group()
def controller() -> None:
    pass


@controller.command()
@click.argument("named_home")
def hosts(named_home: str) -> None:
    """From the inventory's hosts, one a line after a title, to all the hosts of this run."""
    home = Home(folder("HLAB_HOME", named_home))
    listed = [json.loads(line) for line in sys.stdin.readlines()[1:] if line.strip()]
    saved = Settings.load(home).hosts
    entries = inventory.resolve(listed, saved)
    nodes = list(filter(inventory.is_node, entries))
    homes = {entry["name"]: entry["vars"].get("hlab_home") for entry in saved}
    homes |= {entry["name"]: str(home.root) for entry in filter(inventory.is_controller, entries)}
    is_networked = not all(map(inventory.is_controller, nodes))
    peers = list(map(inventory.known_as, nodes)) if is_networked else []
    _print(
        {
            "hosts": entries,
            "homes": homes,
            "peers": peers,
            "has_inventory": bool(listed),
            "facts_program": facts.program(),
        }
    )


@controller.command()
def plan() -> None:
    """From the hosts, their facts and the inventory's values, to each host's plan."""
    from hadoop_lab.cluster.plan.decide import decide
    from hadoop_lab.cluster.plan.pending import pending

    run = json.load(sys.stdin)
    looked = run["looked"].items()
    if faults := [f"Cannot look at {name}: {it['fault']}" for name, it in looked if "fault" in it]:
        raise LabError(*faults)
    found = {name: it["facts"] for name, it in looked}
    machines = [
        _host(entry, found[entry["name"]]) for entry in run["hosts"] if entry["name"] in found
    ]
    own = next(host.facts for host in machines if host.is_controller)
    options = json.loads(os.environ.get(OPTIONS_VARIABLE, "{}"))
    values = host_variables.shared(run["hosts"], run["values"], run["names"])
    # A run with no inventory and no --extra-vars keeps the values of the last one that had some.
    given = values if run["has_inventory"] or any(values.values()) else None
    decision = decide(own, sys.executable, options, given, machines)
    for note in decision.notes:
        output.progress(note)

    settings = replace(decision.settings, hosts=inventory.to_save(run["hosts"], found))
    results = {}
    for host in machines:
        planned = decision.plans[host.name]
        text = (settings if host.is_controller else Settings()).dumps()
        results[host.name] = planned.as_json() | {
            "settings_text": text,
            "plan_text": planned.dumps(),
            "pending": pending(planned, text, host.facts),
            "needs_bundle": not host.is_controller and _needs_bundle(host),
            "needs_packages": planned.packages != host.facts["shipped_packages"],
            "was_planned": bool(host.facts["last_plan"]),
        }
    master, cache = master_of(machines), Cache(Path(own["cache"]))
    before = last.datanodes if (last := NodePlan.parse(master.facts["last_plan"])) else {}
    after = decision.plans[master.name].datanodes
    sends_bundle = any(result["needs_bundle"] for result in results.values())
    _print(
        {
            "plans": results,
            "cache": str(cache.root),
            "install": steps.due(cache) + ["bundle"] * sends_bundle,
            "bundle": str(cache.bundle) if sends_bundle else "",
            "packages": str(packages.archive(Home(Path(own["home"])))),
            "sends_packages": any(result["needs_packages"] for result in results.values()),
            "leaving": [address for worker, address in before.items() if worker not in after],
            "staying": len(before.keys() & after.keys()),
        }
    )


@controller.command()
@click.argument("cache", type=Path)
@click.argument("step", type=click.Choice([*steps.STEPS, "bundle"]))
def install(cache: Path, step: str) -> None:
    from hadoop_lab.cluster.install import bundle

    changed = bundle.ensure(Cache(cache)) if step == "bundle" else steps.ensure(Cache(cache), step)
    output.result("changed" if changed else "ok")


def _host(entry: inventory.Entry, found: facts.Facts) -> Host:
    return Host(
        entry["name"],
        found,
        inventory.known_as(entry) if inventory.is_node(entry) else LOCAL_NAME,
        is_controller=inventory.is_controller(entry),
        is_master="master" in entry["groups"],
        workers=int("workers" in entry["groups"]),
    )


def _needs_bundle(host: Host) -> bool:
    return Cache(Path(host.facts["cache"])).received.name not in host.facts["cache_entries"]


def _print(result: object) -> None:
    output.result(json.dumps(result))


if __name__ == "__main__":
    try:
        controller()
    except LabError as fault:
        sys.exit(str(fault))
