"""Merges every source of settings, plans each host, and refuses with all faults at once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hadoop_lab.cluster.base.facts import Facts
from hadoop_lab.cluster.plan import (
    hand_edits,
    network_checks,
    preflight,
    properties,
    seats,
    topology,
    upgrades,
)
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.making import make_plans
from hadoop_lab.cluster.plan.node_plan import NodePlan
from hadoop_lab.cluster.plan.settings import SCALARS, Choices, Settings
from hadoop_lab.cluster.plan.topology import Host
from hadoop_lab.errors import LabError, MisuseError


@dataclass(frozen=True)
class Decision:
    settings: Settings
    plan: NodePlan  # the controller's
    notes: list[str]
    plans: dict[str, NodePlan]


def decide(
    facts: Facts,
    hlab_python: str,
    options: Mapping[str, Any],
    inventory: Mapping[str, Any] | None = None,
    hosts: Sequence[Host] = (),
) -> Decision:
    """`facts` are the controller's, `options` hlab up's options, `inventory` this run's inventory
    values, if any, and `hosts` all the machines, if there are several. A host's own choices take
    the place of the inventory's."""
    settings, notes = _merge(facts, options, inventory)
    choices = settings.effective
    if len(hosts) < 2:
        name = hosts[0].name if hosts else topology.THIS_MACHINE
        hosts = [Host(name, facts, workers=choices.workers or 1)]
    elif options.get("workers"):
        raise MisuseError("--workers is for one machine. Add or remove hosts in the inventory")
    hosts, seat_notes = seats.assign(hosts, choices.ha)
    notes += seat_notes
    layers = {it.name: (it.choices or settings.inventory).under(settings.overrides) for it in hosts}
    hosts = [replace(host, choices=layers[host.name]) for host in hosts]

    def named(host: Host, found: Iterable[str]) -> list[str]:
        return [f"{host.name}: {fault}" if len(hosts) > 1 else fault for fault in found]

    workers = sum(host.workers for host in hosts)
    faults = [fault for host in hosts for fault in named(host, preflight.host_faults(host.facts))]
    if len(hosts) > 1:
        faults += [*network_checks.faults(hosts), *network_checks.storage_faults(hosts)]
    if short := [
        fault
        for it in hosts
        for fault in named(it, preflight.memory_faults(layers[it.name], it, workers))
    ]:
        faults += short
        # A workable budget, to find the other faults.
        hosts = [replace(it, choices=replace(layers[it.name], memory=1 << 16)) for it in hosts]
    try:
        plans = make_plans(replace(choices, allow=None), hosts, hlab_python)
    except LabError as fault:
        raise LabError(*faults, *fault.args) from None
    for host in hosts:
        allowed = [*plans[host.name].allowed, *(layers[host.name].allow or ())]
        plans[host.name] = plan = plans[host.name]._replace(allowed=allowed)
        faults += named(host, preflight.plan_faults(plan, host.facts))
        if not host.is_controller:
            notes += named(host, hand_edits.elsewhere(plan, host.facts))
    if faults:
        raise LabError(*faults)
    master = topology.master_of(hosts)
    if stored := master.facts.get("name_space"):
        last = NodePlan.parse(master.facts["last_plan"])
        upgrades.require_possible(stored, last, plans[master.name], bool(options.get("yes")))
    return Decision(settings, plans[topology.controller_of(hosts).name], notes, plans)


def _merge(
    facts: Facts, options: Mapping[str, Any], inventory: Mapping[str, Any] | None
) -> tuple[Settings, list[str]]:
    home = Home(Path(facts["home"]))
    if (last := NodePlan.parse(facts["last_plan"])) and not last.is_controller:
        raise LabError(
            f"{home.root} is a node of a cluster that another machine controls. "
            "Run hlab up there, or set HLAB_HOME to another folder"
        )
    settings = Settings.loads(facts["saved_settings"], home)
    if inventory is not None:
        settings = replace(settings, inventory=Choices.parse(inventory))
    edited, notes = hand_edits.adopt(settings.overrides, facts, home)
    overrides, more_notes = with_options(edited, options, settings.inventory.hadoop)
    return replace(settings, overrides=overrides), notes + more_notes


def with_options(
    overrides: Choices, options: Mapping[str, Any], release: str | None = None
) -> tuple[Choices, list[str]]:
    """The saved overrides under hlab up's options, and a line about each idle --unset."""
    wanted, unset = Choices.parse(options, overrides.hadoop or release), options.get("unset", ())
    idle = [name for name in unset if overrides.without([name]) == overrides]
    for name in idle:
        if name.replace("-", "_") not in SCALARS:
            properties.qualify(name)  # refuses a misspelling
    notes = [f"{name} was not among your saved settings" for name in idle]
    return overrides.without(unset).under(wanted), notes
