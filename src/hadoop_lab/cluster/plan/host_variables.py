"""An inventory's hlab_ variables. Each is applied or refused by name; none is ignored."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from hadoop_lab import assets
from hadoop_lab.cluster.plan import inventory
from hadoop_lab.cluster.plan.settings import Choices
from hadoop_lab.errors import MisuseError

HOST_VARIABLES = ("hlab_address", "hlab_home", "hlab_cache")
RUN_VARIABLES = ("hlab_confirm",)


def shared(
    hosts: Sequence[inventory.Entry],
    values: Mapping[str, Mapping[str, Any]],
    names: Collection[str],
) -> Mapping[str, Any]:
    """The cluster's settings, from each host's `values`. `names` are all the hlab_ variables."""
    nodes = list(filter(inventory.is_node, hosts))
    master = next(node["name"] for node in nodes if "master" in node["groups"])
    known = [*(f"hlab_{name}" for name in values[master]), *HOST_VARIABLES]
    playbooks = (assets.ANSIBLE / "group_vars" / "all.yml").read_text("utf-8")
    faults = [
        f"{name} is not a variable of hadoop-lab. An inventory can give {', '.join(sorted(known))}"
        for name in sorted(names)
        if name not in (*known, *RUN_VARIABLES, *re.findall(r"^(\w+):", playbooks, re.MULTILINE))
    ]
    for node in nodes:
        faults += [
            f"{name} differs between {master} and {node['name']}, but is one setting for the "
            "whole cluster. Give it once, under all: vars"
            for name in _differences(values[master], values[node["name"]])
        ]
    if all(map(inventory.is_controller, nodes)) and nodes[0]["vars"].get("hlab_address"):
        faults.append("hlab_address is for SSH hosts: one machine listens on localhost. Remove it")
    if faults:
        raise MisuseError(*faults)
    return values[master]


def _differences(*both: Mapping[str, Any]) -> Iterator[str]:
    ours, theirs = map(Choices.parse, both)
    for name in both[0]:
        if name != "properties" and getattr(ours, name) != getattr(theirs, name):
            yield f"hlab_{name}"
    for name in sorted({name for name, _ in ours.values.items() ^ theirs.values.items()}):
        yield f"{name} in hlab_properties"
