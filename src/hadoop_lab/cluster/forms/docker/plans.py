"""Each container's plan, from the choices that all of them share."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from hadoop_lab.cluster.base.facts import Facts
from hadoop_lab.cluster.forms.docker import CLIENT, GATEWAY, HOME, MASTER, SECOND_MASTER
from hadoop_lab.cluster.plan import (
    addresses,
    daemon_plans,
    making,
    memory,
    preflight,
    properties,
    seats,
    topology,
)
from hadoop_lab.cluster.plan.node_plan import NodePlan
from hadoop_lab.cluster.plan.settings import Choices
from hadoop_lab.cluster.plan.topology import LOCAL_ADDRESS, LOCAL_NAME, THIS_MACHINE, Host, Shape
from hadoop_lab.errors import LabError, MisuseError

# As docker/Dockerfile has them.
CACHE, USER, VOLUME = "/opt/lab/cache", "hadoop", f"{HOME}/hdfs"
PYTHON = f"{HOME}/python/bin/python"
LONE_NODE = "node"
VARIABLES = ("workers", "memory", "port_offset", "users", "with", "hadoop")


def from_environment(environment: Mapping[str, str]) -> Choices:
    try:
        properties = {**json.loads(environment.get("HLAB_PROPERTIES") or "{}")}
    except (ValueError, TypeError):
        raise MisuseError('Give HLAB_PROPERTIES as JSON: {"dfs.blocksize": "16m"}') from None
    given = {name: environment.get(f"HLAB_{name.upper()}") for name in VARIABLES}
    return Choices.parse(given | {"properties": properties})


def worker_names(choices: Choices) -> list[str]:
    return [f"worker{number}" for number in range(1, (choices.workers or 1) + 1)]


def master_names(choices: Choices) -> list[str]:
    return [MASTER, SECOND_MASTER] if choices.ha else [MASTER]


def plan_for(
    role: str,
    choices: Choices,
    machine: Mapping[str, int],
    address: str = LOCAL_ADDRESS,
    allowed: Sequence[str] = (),
) -> NodePlan:
    """`machine` has the engine's cores and memory_mb, which all the containers share."""
    facts = Facts(home=HOME, cache=CACHE, user=USER, added_packages={})
    facts["cores"], facts["memory_mb"] = machine["cores"], machine["memory_mb"]
    facts["peers"] = {role: {"address": address}}
    count = len(worker_names(choices))
    whole = Host(THIS_MACHINE, facts, workers=count, seats=seats.ALL if choices.ha else ())
    if faults := list(preflight.memory_faults(choices, whole, count)):
        raise LabError(*faults)
    if role == LONE_NODE:
        planned = making.make_plans(choices, [whole], PYTHON)[THIS_MACHINE]
    else:
        master_mb = memory.MASTER_MB + making.added_mb(choices, whole)
        share_mb = (making.budget(choices, whole, count) - master_mb) // count
        planned = _one_of_several(role, replace(choices, memory=share_mb), facts, allowed)
    if faults := list(preflight.plan_faults(planned, {"foreign_ports": [], "filled_storage": {}})):
        raise LabError(*faults)
    return planned


def _without_localhost(choices: Choices, role: str) -> Choices:
    """Tutorials' addresses say localhost, and mean the node that runs the daemon."""
    changed = {}
    for qualified, value in choices.properties.items():
        if addresses.named_host(name := properties.bare(qualified), value) == LOCAL_NAME:
            node = role if name.startswith(("dfs.datanode.", "yarn.nodemanager.")) else MASTER
            changed[qualified] = re.sub(r"localhost|127(\.\d+){3}", node, value, count=1)
    return replace(choices, properties=choices.properties | changed)


def _one_of_several(role: str, choices: Choices, facts: Facts, allowed: Sequence[str]) -> NodePlan:
    hosts = {
        name: Host(name, facts, name, is_master=False, first_worker=number)
        for number, name in enumerate(worker_names(choices), start=1)
    }
    workers_mb = [making.worker_mb(choices, worker, len(hosts)) for worker in hosts.values()]
    for name in (*master_names(choices), CLIENT, GATEWAY):
        hosts[name] = Host(name, facts, name, is_master=name == MASTER, workers=0)
    for seat, name in enumerate((MASTER, SECOND_MASTER, "worker1") if choices.ha else (), start=1):
        hosts[name] = replace(hosts[name], seats=(seat,))
    workers = [host for host in hosts.values() if host.workers]
    if role not in hosts:
        raise MisuseError(f"{role} is not a role. Give {LONE_NODE} or one of {', '.join(hosts)}")
    held = topology.seats_of(list(hosts.values()))
    shape = Shape(MASTER, USER, [USER], workers_mb, allowed, names=list(hosts), seats=held)

    def plan_of(host: Host) -> NodePlan:
        # A seat's memory has been taken from the whole budget already.
        share_mb = (choices.memory or 0) + seats.memory_mb(host.seats) * host.workers
        its_own = _without_localhost(replace(choices, memory=share_mb), host.name)
        return making.make_plan(its_own, shape, host, PYTHON)

    planned = plan_of(hosts[role])
    datanode_ports = {}
    for worker in workers if hosts[role] not in workers else ():
        workers_plan = plan_of(worker)
        planned = daemon_plans.watching(planned, worker, workers_plan)
        datanode_ports[worker.name] = workers_plan.daemons["datanode"].ports
    return planned._replace(
        is_controller=role == CLIENT,
        page_ports=daemon_plans.page_ports(planned.properties, planned.pages, len(workers)),
        datanodes={},  # their addresses are known only once they run
        transfer_ports={name: it["dfs.datanode.address"] for name, it in datanode_ports.items()},
    )
