"""Which machines a playbook run acts on: the inventory's, or else those that were saved."""

from collections.abc import Mapping, Sequence
from typing import Any

from hadoop_lab.cluster.base.facts import Facts
from hadoop_lab.cluster.plan.node_plan import DATA_DIRS
from hadoop_lab.cluster.plan.topology import THIS_MACHINE
from hadoop_lab.errors import LabError

# name, groups, and vars: Ansible's and the kit's variables for the host. Perhaps also choices, if
# it has settings of its own; own_folders, if it shares its home folder with another host; and
# missed_a_restore, if it was retired when a snapshot was restored.
Entry = dict[str, Any]

CLIENTS, LEAVING, RETIRED = "hlab_clients", "hlab_leaving", "hlab_retired"


def resolve(listed: Sequence[Entry], saved: Sequence[Entry]) -> list[Entry]:
    """Every host of this run, the controller and the workers that are to leave included."""
    active = [entry for entry in saved if RETIRED not in entry["groups"]]
    moved = {entry["name"]: entry.get("own_folders", {}) for entry in saved}
    hosts = [entry | {"own_folders": moved.get(entry["name"], {})} for entry in listed]
    hosts = hosts or active or [_controller("master", "workers")]
    # The first master holds the name space when HA is off, so it stays the first.
    first = masters(active)[:1]
    if masters(hosts)[1:]:
        hosts.sort(key=lambda entry: entry["name"] not in first)
    _check_groups(hosts, active)
    names = {entry["name"] for entry in hosts}
    if not any(map(is_controller, hosts)):
        hosts.append(_controller(CLIENTS))
    gone = [entry for entry in saved if entry["name"] not in names and not is_controller(entry)]
    return hosts + [entry | {"groups": [LEAVING if entry in active else RETIRED]} for entry in gone]


def to_save(
    hosts: Sequence[Entry], facts: Mapping[str, Facts], ways: Mapping[str, Mapping[str, Any]]
) -> list[Entry]:
    """All that a later run needs to find these hosts with no inventory. `ways` has the variables
    by which Ansible reached each, wherever they were set, and never a password."""
    if len(hosts) == 1:
        return []
    saved = []
    for entry in hosts:
        if found := facts.get(entry["name"]):
            folders = {"hlab_home": found["home"], "hlab_cache": found["cache"]}
            # The controller's folders stay those of its environment.
            known = {} if is_controller(entry) else {"ansible_user": found["user"], **folders}
            saved.append(entry | {"vars": {**entry["vars"], **known, **ways[entry["name"]]}})
        else:
            saved.append(entry | {"groups": [RETIRED]})  # kept so that destroy finds its data
    return saved


def after_a_restore(saved: Sequence[Entry]) -> list[Entry]:
    return [it | {"missed_a_restore": True} if RETIRED in it["groups"] else it for it in saved]


def stale_blocks(saved: Sequence[Entry], facts: Mapping[str, Facts]) -> list[str]:
    """A fault for each returning worker whose blocks the restored HDFS could take for its own."""
    return [
        f"{it['name']} left the cluster before a snapshot was restored, so its blocks are of the "
        f"HDFS before that. On that host, delete {folder} or move it away"
        for it in saved
        if it.get("missed_a_restore") and it["name"] in facts
        for folder in facts[it["name"]]["filled_storage"].get(DATA_DIRS, ())
    ]


def is_controller(entry: Entry) -> bool:
    return bool(entry["vars"].get("ansible_connection") == "local")


def is_node(entry: Entry) -> bool:
    return bool({"master", "workers"} & set(entry["groups"]))


def masters(entries: Sequence[Entry]) -> list[str]:
    return [entry["name"] for entry in entries if "master" in entry["groups"]]


def known_as(entry: Entry) -> str:
    """The name or address by which the other machines reach a node."""
    chosen = entry["vars"].get("hlab_address") or entry["vars"].get("ansible_host")
    return str(chosen or entry["name"])


def _controller(*groups: str) -> Entry:
    # Named here so that it does not inherit the folders that an inventory gives to all its hosts.
    variables = {"ansible_connection": "local", "hlab_home": "", "hlab_cache": ""}
    return {"name": THIS_MACHINE, "groups": list(groups), "vars": variables}


def _check_groups(hosts: Sequence[Entry], before: Sequence[Entry]) -> None:
    def members(entries: Sequence[Entry], group: str) -> list[str]:
        return [entry["name"] for entry in entries if group in entry["groups"]]

    faults = []
    present, former = masters(hosts), masters(before)
    if len(present) not in (1, 2):
        faults.append(
            f"The inventory's group master has {len(present)} hosts. Give it one, or two for "
            "high availability"
        )
    elif former and former[0] != present[0]:
        faults.append(
            f"This cluster's master is {former[0]}, which holds its NameNode, not {present[0]}. "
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
