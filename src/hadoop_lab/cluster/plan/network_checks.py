"""Reasons why several machines could not work as one cluster."""

import ipaddress
from collections.abc import Iterator, Sequence

from hadoop_lab.cluster.plan.node_plan import DATA_DIRS, NAME_DIRS
from hadoop_lab.cluster.plan.topology import Host, master_of


def faults(hosts: Sequence[Host]) -> Iterator[str]:
    nodes = [host for host in hosts if host.is_node]
    for node in nodes:
        yield from _name_faults(node, hosts)
    addresses = [node.address for node in nodes if node.facts["peers"][node.host]["address"]]
    for address in sorted({it for it in addresses if addresses.count(it) > 1}):
        twins = " and ".join(node.name for node in nodes if node.address == address)
        yield f"{twins} are both {address}. List each machine once, under one name"


def storage_faults(hosts: Sequence[Host]) -> Iterator[str]:
    """No host can see these alone."""
    master = master_of(hosts)
    is_formatted = master.facts["filled_storage"].get(NAME_DIRS)
    for host in hosts:
        filled = host.facts["filled_storage"]
        if host is not master and filled.get(NAME_DIRS):
            yield (
                f"{host.name} holds the NameNode of a cluster, in {host.facts['home']}, but the "
                f"master would be {master.name}. Keep that master, or use another HLAB_HOME"
            )
        elif host is not master and filled.get(DATA_DIRS) and not is_formatted:
            yield (
                f"{host.name} holds HDFS blocks in {filled[DATA_DIRS][0]}, but {master.name} has "
                "no NameNode image. Formatting would lose them. Restore it, or: hlab destroy"
            )


def _name_faults(node: Host, hosts: Sequence[Host]) -> Iterator[str]:
    views = {host.name: host.facts["peers"][node.host] for host in hosts}
    own = views[node.name]
    use_address = f"Fix /etc/hosts or DNS, or give {node.name} an hlab_address"
    if "_" in node.host:
        yield f"{node.host} has an underscore, which Hadoop's addresses cannot hold. {use_address}"
    elif unknown := [name for name, view in views.items() if not view["address"]]:
        yield f"The name {node.host} does not resolve on {', '.join(unknown)}. {use_address}"
    elif looped := [
        n for n, it in views.items() if ipaddress.ip_address(it["address"]).is_loopback
    ]:
        yield (
            f"On {looped[0]}, {node.host} is {views[looped[0]]['address']}, which no other machine "
            f"can reach. {use_address}"
        )
    elif others := [name for name, view in views.items() if view["address"] != own["address"]]:
        yield (
            f"{node.host} is {own['address']} on {node.name}, but {views[others[0]]['address']} on "
            f"{others[0]}. {use_address}"
        )
    elif own["source"] != own["address"]:
        yield f"{own['address']} is not an address of {node.name} itself. {use_address}"
    else:
        yield from _reverse_faults(node, hosts)
        if cut_off := [f"{name} ({it['fault']})" for name, it in views.items() if it["fault"]]:
            yield f"{node.name} is cut off from {', '.join(cut_off)}. Check routes and firewalls"


def _reverse_faults(node: Host, hosts: Sequence[Host]) -> Iterator[str]:
    """A NodeManager announces itself by its address's reverse name, if that has one."""
    announced = node.facts["peers"][node.host]["reverse"]
    if announced in (None, node.host):
        return
    unaware = [it.name for it in hosts if it.facts["peers"][node.host]["reverse"] != announced]
    if "_" in announced:
        yield (
            f"The reverse name of {node.address} is {announced}, and Hadoop's addresses cannot "
            f"hold its underscore. Rename it in /etc/hosts on {node.name}, or in DNS"
        )
    elif unaware:
        yield (
            f"{node.name} knows {node.address} as {announced}, and {', '.join(unaware)} not. "
            f"Add this line to /etc/hosts there: {node.address} {announced}"
        )
