"""Hosts that see the same home folder, as under NFS, need an HLAB_HOME each."""

import re
from collections.abc import Sequence

from hadoop_lab.cluster.plan.topology import Host
from hadoop_lab.errors import LabError


def own_folders(hosts: Sequence[Host], named: dict[str, str]) -> dict[str, dict[str, str]]:
    """New folders for the hosts that must move. `named` has the homes that the user chose."""
    moves, faults = {}, []
    for host in hosts:
        others = [it.name for it in hosts if it is not host and _share_a_home(host, it)]
        last_plan = host.facts["last_plan"] or {}
        if not others or host.is_controller or last_plan.get("address") == host.address:
            continue
        if named.get(host.name):
            faults.append(
                f"{host.name} shares the folder {host.facts['home']} with {', '.join(others)}. "
                f'Give each its own: hlab_home: "{named[host.name]}-{{{{ inventory_hostname }}}}"'
            )
        suffix = re.sub(r"[^\w.-]", "-", host.name)
        moves[host.name] = {
            "hlab_home": f"{host.facts['home']}-{suffix}",
            "hlab_cache": f"{host.facts['cache']}-{suffix}",  # its lock holds on one host only
        }
    if faults:
        raise LabError(*faults)
    return moves


def _share_a_home(*both: Host) -> bool:
    ours, theirs = (host.facts["place"] for host in both)
    return ours["entry"] == theirs["entry"] and len({ours["disk"], theirs["disk"]} - {""}) < 2
