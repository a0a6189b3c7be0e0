"""In a container: plan for its role, and write the files that follow from the plan.

The roles have laid the image out. As a program, this takes hlab's orders as JSON, and answers with
the plan and the files of HADOOP_CONF_DIR.
"""

import ipaddress
import json
import os
import socket
import sys
from collections.abc import Mapping

import psutil

from hadoop_lab import output
from hadoop_lab.cluster.base import hardware
from hadoop_lab.cluster.base.digests import fingerprint
from hadoop_lab.cluster.forms.docker import GATEWAY, conf_files, gateway, plans
from hadoop_lab.cluster.node import add_on_files, files, layout
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NodePlan
from hadoop_lab.cluster.plan.settings import Choices
from hadoop_lab.errors import LabError


def provision(
    role: str,
    choices: Choices,
    users_files: Mapping[str, str],
    addresses: Mapping[str, str] | None = None,
    relay: gateway.Relay | None = None,
) -> Home:
    """With the workers' `addresses`, the plan tells their DataNodes from retired ones."""
    address = socket.gethostbyname(socket.gethostname())
    machine = {"cores": hardware.cores(), "memory_mb": hardware.memory_mb()}
    plan = plans.plan_for(role, choices, machine, address, _neighbours(address))
    if lacking := [name for name, built in plan.add_ons.items() if not os.path.isdir(built)]:
        raise LabError(
            f"This image lacks {lacking[0]}. Build it with --build-arg WITH={lacking[0]}"
        )
    if not os.path.isdir(plan.built.java):
        raise LabError(
            f"This image lacks Hadoop {plan.release}. Build one: --build-arg HADOOP={plan.release}"
        )
    if addresses:
        ports = plan.transfer_ports.items()
        plan = plan._replace(datanodes={name: f"{addresses[name]}:{it}" for name, it in ports})
        plan = _tied_to_members(plan, addresses)
    home = Home()
    home.plan = plan
    conf_files.take(home, users_files, with_site_files=False)
    # The image has the tools. The client renews them, for the volume of packages that all share.
    listed = layout.configuration(plan) + (layout.tools(home) if plan.is_controller else [])
    listed += add_on_files.entries(home)
    files.reconcile([*layout.with_folders(home, listed), files.file(home.plan_file, plan.dumps())])
    if role in (GATEWAY, plans.LONE_NODE):
        gateway.serve(home, address, relay)
    return home


def _tied_to_members(plan: NodePlan, addresses: Mapping[str, str]) -> NodePlan:
    """Daemons look the other side up once, so they restart if its container has moved."""
    if not (places := [addresses[it["node"]] for it in plan.members.values()]):
        return plan
    daemons = {
        name: it._replace(fingerprint=fingerprint(it.fingerprint, places))
        for name, it in plan.daemons.items()
    }
    return plan._replace(daemons=daemons)


def _neighbours(address: str) -> list[str]:
    """The container's network, less the engine's own address: that way in skips the gateway."""
    interfaces = [entry for entries in psutil.net_if_addrs().values() for entry in entries]
    masks = [entry.netmask for entry in interfaces if entry.address == address]
    network = ipaddress.IPv4Network(f"{address}/{masks[0] if masks else 8}", strict=False)
    return sorted(map(str, network.address_exclude(ipaddress.IPv4Network(network[1]))))


def main(role: str) -> None:
    orders = json.load(sys.stdin)
    home = provision(role, **orders | {"choices": Choices(**orders["choices"])})
    output.result(json.dumps([home.plan.as_json(), conf_files.read(home)]))


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except LabError as fault:
        sys.exit(str(fault))
