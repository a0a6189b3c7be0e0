"""The controller's steps, as the collection's action plug-ins call them. They read and print JSON.

A check on a new machine runs them on Ansible's own Python, which has only Jinja2 and PyYAML.
"""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from hadoop_lab import output
from hadoop_lab.cluster.base import facts
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.base.folders import RESTORE_CUT_SHORT, folder
from hadoop_lab.cluster.forms.playbook import OPTIONS_VARIABLE
from hadoop_lab.cluster.install import bundle, steps
from hadoop_lab.cluster.node import files, layout, packages
from hadoop_lab.cluster.plan import host_variables, inventory, role_files, seats, shared_homes
from hadoop_lab.cluster.plan.decide import decide
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NAME_DIRS, NodePlan
from hadoop_lab.cluster.plan.settings import Choices, Settings
from hadoop_lab.cluster.plan.topology import LOCAL_NAME, Host, controller_of, master_of
from hadoop_lab.errors import LabError

Json = dict[str, Any]


def hosts(listed: list[inventory.Entry], named_home: str, named_cache: str) -> Json:
    """From the inventory's hosts to all the hosts of this run."""
    home, cache = Home(folder("HLAB_HOME", named_home)), Cache(folder("HLAB_CACHE", named_cache))
    if (settings := Settings.load(home)).docker:
        raise LabError(f"The cluster in {home.root} runs in Docker. Use hlab up, down or destroy")
    saved = settings.hosts
    entries = inventory.resolve(listed, saved)
    nodes = list(filter(inventory.is_node, entries))
    controller = next(filter(inventory.is_controller, entries))["name"]
    homes = {entry["name"]: entry["vars"].get("hlab_home") for entry in saved}
    return {
        "hosts": {entry["name"]: entry for entry in entries},
        "controller": controller,
        "homes": homes | {controller: str(home.root)},
        "cache": str(cache.root),
        "installed": {name: getattr(cache, name).name for name in ("runtime", "kit")},
        "peers": [inventory.known_as(it) for it in nodes if len(entries) > 1],
        "has_inventory": bool(listed),
        "start_fault": RESTORE_CUT_SHORT if home.restore_journal.exists() else "",
        "facts_program": facts.program(),
    }


def plan(
    entries: list[inventory.Entry], looks: dict[str, Json], has_inventory: bool, is_confirmed: bool
) -> Json:
    """From what was seen of each host to what the roles do there, or else to new folders."""
    if faults := [
        f"Cannot look at {name}: {it['fault']}" for name, it in looks.items() if it["fault"]
    ]:
        raise LabError(*faults)
    values = {name: it["values"] for name, it in looks.items()}
    options = {"yes": is_confirmed} | json.loads(os.environ.get(OPTIONS_VARIABLE, "{}"))
    given = None
    # A run with no inventory and no --extra-vars keeps the values of the last one that had some.
    if has_inventory or any(any(it.values()) for it in values.values()):
        own_facts = looks[next(filter(inventory.is_controller, entries))["name"]]["facts"]
        release = Settings.load(Home(Path(own_facts["home"]))).overrides.hadoop
        given, own = host_variables.divide(entries, values, options.get("hadoop") or release)
        entries = [entry | {"choices": own.get(entry["name"])} for entry in entries]
    machines = [
        _host(it, looks[it["name"]]["facts"], inventory.masters(entries))
        for it in entries
        if it["name"] in looks
    ]
    named = {name: it["named_home"] for name, it in looks.items()}
    if moves := shared_homes.own_folders(machines, named):
        return {"moves": moves}

    controller, master = controller_of(machines), master_of(machines)
    home = Home(Path(controller.facts["home"]))
    found = {it.name: it.facts for it in machines}
    if faults := inventory.stale_blocks(Settings.load(home).hosts, found):
        raise LabError(*faults)
    decision = decide(controller.facts, sys.executable, options, given, machines)
    for note in decision.notes:
        output.progress(note)
    ways = {name: it["way"] for name, it in looks.items()}
    saved = inventory.to_save(entries, found, ways)
    settings = {controller.name: replace(decision.settings, hosts=saved)}
    nodes = {
        it.name: _node(it, decision.plans[it.name], settings.get(it.name, Settings()), home)
        for it in machines
    }
    for machine in machines:
        its_plan = decision.plans[machine.name]
        lacking = {its_plan.built.java, *its_plan.add_ons.values()} - {
            *looks[machine.name]["built"]
        }
        nodes[machine.name]["needs_bundle"] = bool(lacking) and not machine.is_controller
    before = last.datanodes if (last := NodePlan.parse(master.facts["last_plan"])) else {}
    after = decision.plans[master.name].datanodes
    staying = len(before.keys() & after.keys())
    # For a check, which cannot ask a cluster that is not up.
    nodes[master.name]["wait_changes"] = 0 < staying != len(after)
    is_new = not master.facts["filled_storage"].get(NAME_DIRS)
    if is_new or (last and set(decision.plan.hdfs_users) - set(last.hdfs_users)):
        nodes[controller.name]["wait_changes"] = True
    return {
        "nodes": nodes,
        "leaving": [address for worker, address in before.items() if worker not in after],
        "staying": staying,
        "leaves_ha": seats.have_changed(last, decision.plans[master.name]),
    }


def install(root: str, add_ons: list[str], release: str, with_bundle: bool, check: bool) -> Json:
    cache = Cache(Path(root), add_ons, release)
    done = [name for name in steps.names(cache) if steps.ensure(cache, name, check=check)]
    done += ["bundle"] * (with_bundle and bundle.ensure(cache, check=check))
    return {"installed": done, "bundle": str(cache.bundle)}


def _host(entry: inventory.Entry, found: facts.Facts, masters: list[str]) -> Host:
    return Host(
        entry["name"],
        found,
        inventory.known_as(entry) if inventory.is_node(entry) else LOCAL_NAME,
        is_controller=inventory.is_controller(entry),
        is_master=entry["name"] in masters[:1],
        is_second_master=entry["name"] in masters[1:],
        workers=int("workers" in entry["groups"]),
        choices=Choices.parse(entry["choices"]) if entry.get("choices") else None,
    )


def _node(host: Host, planned: NodePlan, settings: Settings, controller: Home) -> Json:
    home, last = Home(Path(planned.home)), NodePlan.parse(host.facts["last_plan"])
    entries = layout.entries(planned, settings.dumps(), last)
    if not host.is_controller and (queues := controller.conf / role_files.FAIR_QUEUES).is_file():
        text = queues.read_bytes().decode(errors="surrogateescape")
        copy = files.file(home.conf / queues.name, text)
        entries = [copy if it["path"] == copy["path"] else it for it in entries]
    return {
        "shown": {
            "home": str(home.root),
            "hadoop_home": str(home.hadoop),
            "java_home": str(home.java_home),
            "hlab": str(home.hlab),
            "pages": planned.pages,
            "add_ons": list(planned.add_ons),
            "hadoop": planned.release,
            "is_controller": host.is_controller,
            "was_planned": bool(last),
            "had_quorum": bool(last and last.own("journalnode")),
            "has_quorum": bool(planned.own("journalnode")),
            "needs_packages": planned.packages != host.facts["shipped_packages"],
        },
        "plan": planned.dumps(),
        "files_program": files.program(entries),
        "packages": str(packages.archive(home)),
        "changed_groups": [
            it.group
            for name, it in planned.daemons.items()
            if not last or last.daemons.get(name) != it
        ],
        "wait_changes": False,
    }


if __name__ == "__main__":
    try:
        step: Any = {"hosts": hosts, "plan": plan, "install": install}[sys.argv[1]]
        output.result(json.dumps(step(**json.load(sys.stdin))))
    except LabError as fault:
        sys.exit(str(fault))
