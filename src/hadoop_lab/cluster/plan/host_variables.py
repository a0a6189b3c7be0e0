"""An inventory's settings: those of the cluster, and those of each host that has its own."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from hadoop_lab.cluster.plan import inventory
from hadoop_lab.cluster.plan.daemons import DAEMONS
from hadoop_lab.cluster.plan.settings import Choices
from hadoop_lab.errors import MisuseError

# Where hosts find each other, how they talk, and the folders in HDFS that all of them use.
ADDRESSES = {
    name
    for it in DAEMONS.values()
    for name in (it.addresses if it.group == "master" else [it.page])
}
AGREED = re.compile(
    r"hadoop\.(security\.authentication|rpc\.protection)|.*\.http\.policy|yarn\.log-aggregation-enable"
    r"|dfs\.(nameservices|namenode\.\w*rpc-address|block\.access\.token\.enable)"
    r"|yarn\.resourcemanager\.hostname|.*\.(remote-app-log-dir.*|staging-dir|[\w-]*done-dir)"
)


def divide(
    hosts: Sequence[inventory.Entry],
    values: Mapping[str, Mapping[str, Any]],
    release: str | None = None,
) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """From each host's `values`, the cluster's, and all those of each node that differs."""
    choices = {name: Choices.parse(given, release) for name, given in values.items()}
    nodes = {it["name"]: choices[it["name"]] for it in hosts if inventory.is_node(it)}
    master = next(it["name"] for it in hosts if "master" in it["groups"])
    controller = next(filter(inventory.is_controller, hosts))
    faults = [
        f"{name} differs between {master} and {node}, but is one setting for the whole cluster. "
        "Give it once, under all: vars"
        for node in nodes
        for name in _disagreements(nodes[master], nodes[node])
    ]
    if list(nodes) == [controller["name"]] and controller["vars"].get("hlab_address"):
        faults.append("hlab_address is for SSH hosts: one machine listens on localhost. Remove it")
    if faults:
        raise MisuseError(*faults)
    common = _common([asdict(it) for it in nodes.values()])
    common["properties"] = _common([it.properties for it in nodes.values()])
    # A controller that is no node has the values of the group all, and is the cluster's client.
    clients = Choices() if controller["name"] in nodes else choices[controller["name"]]
    shared = clients.under(Choices(**common))
    return asdict(shared), {name: asdict(it) for name, it in nodes.items() if it != shared}


def _common(mappings: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    return {k: v for k, v in mappings[0].items() if all(it.get(k) == v for it in mappings)}


def _disagreements(ours: Choices, theirs: Choices) -> list[str]:
    options = [
        it
        for it in ("port_offset", "users", "hadoop", "ha")
        if getattr(ours, it) != getattr(theirs, it)
    ]
    options += ["with"] * (ours.add_ons != theirs.add_ons)
    names = sorted({name for name, _ in ours.values.items() ^ theirs.values.items()})
    return [f"hlab_{name}" for name in options] + [
        f"{name} in hlab_properties"
        for name in names
        if name in ADDRESSES or AGREED.fullmatch(name)
    ]
