"""Which machines a playbook run acts on: the inventory's, or else those that were saved."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from hadoop_lab.cluster.base.facts import Facts
from hadoop_lab.cluster.plan.topology import LOCAL_ADDRESS, LOCAL_NAME, THIS_MACHINE
from hadoop_lab.errors import LabError

Entry = dict[str, Any]  # name, groups, and vars: Ansible's and the kit's variables for the host

CLIENTS, LEAVING, RETIRED = "hlab_clients", "hlab_leaving", "hlab_retired"
KEY_FILE = "ansible_ssh_private_key_file"


def resolve(listed: Sequence[Entry], saved: Sequence[Entry]) -> list[Entry]:
    """Every host of this run, the controller and the workers that are to leave included."""
    active = [entry for entry in saved if RETIRED not in entry["groups"]]
    hosts = [_complete(entry) for entry in listed] or active or [_controller("master", "workers")]
    _check_groups(hosts, active)
    names = {entry["name"] for entry in hosts}
    if not any(map(is_controller, hosts)):
        hosts.append(_controller(CLIENTS))
    gone = [entry for entry in saved if entry["name"] not in names and not is_controller(entry)]
    return hosts + [entry | {"groups": [LEAVING if entry in active else RETIRED]} for entry in gone]


def to_save(hosts: Sequence[Entry], facts: Mapping[str, Facts]) -> list[Entry]:
    """All that a later run needs to find these hosts with no inventory. Never a password."""
    if len(hosts) == 1:
        return []
    saved = []
    for entry in hosts:
        if found := facts.get(entry["name"]):
            folders = {"hlab_home": found["home"], "hlab_cache": found["cache"]}
            # The controller's folders stay those of its environment.
            known = {} if is_controller(entry) else {"ansible_user": found["user"], **folders}
            saved.append(entry | {"vars": entry["vars"] | known})
        else:
            saved.append(entry | {"groups": [RETIRED]})  # kept so that destroy finds its data
    return saved


def is_controller(entry: Entry) -> bool:
    return bool(entry["vars"].get("ansible_connection") == "local")


def is_node(entry: Entry) -> bool:
    return bool({"master", "workers"} & set(entry["groups"]))


def known_as(entry: Entry) -> str:
    """The name or address by which the other machines reach a node."""
    chosen = entry["vars"].get("hlab_address") or entry["vars"].get("ansible_host")
    return str(chosen or entry["name"])


def _complete(entry: Entry) -> Entry:
    variables = dict(entry["vars"])
    if entry["name"] in (LOCAL_NAME, LOCAL_ADDRESS) and not variables.keys() & {
        "ansible_host",
        "ansible_port",
    }:
        variables.setdefault("ansible_connection", "local")
    if KEY_FILE in variables:
        variables[KEY_FILE] = os.path.abspath(os.path.expanduser(variables[KEY_FILE]))
    return entry | {"vars": variables}


def _controller(*groups: str) -> Entry:
    # Named here so that it does not inherit the folders that an inventory gives to all its hosts.
    variables = {"ansible_connection": "local", "hlab_home": "", "hlab_cache": ""}
    return {"name": THIS_MACHINE, "groups": list(groups), "vars": variables}


def _check_groups(hosts: Sequence[Entry], before: Sequence[Entry]) -> None:
    def members(entries: Sequence[Entry], group: str) -> list[str]:
        return [entry["name"] for entry in entries if group in entry["groups"]]

    faults = []
    masters, former = members(hosts, "master"), members(before, "master")
    if len(masters) != 1:
        faults.append(f"The inventory's group master has {len(masters)} hosts. Give it one")
    elif former and former != masters:
        faults.append(
            f"This cluster's master is {former[0]}, which holds its NameNode, not {masters[0]}. "
            "Keep that master, or set HLAB_HOME to another folder for another cluster"
        )
    if not members(hosts, "workers"):
        faults.append(
            "The inventory's group workers is empty. Give it a host; the master may be one"
        )
    if len(local := [entry["name"] for entry in hosts if is_controller(entry)]) > 1:
        faults.append(
            f"{' and '.join(local)} are all this machine. For several workers: hlab up --workers N"
        )
    if faults:
        raise LabError(*faults)
