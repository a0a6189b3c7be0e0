"""Every reason not to go ahead, found before anything is written."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from hadoop_lab.cluster.base.cache import AGENT_JAR, Cache
from hadoop_lab.cluster.base.facts import Facts
from hadoop_lab.cluster.base.folders import path_fault
from hadoop_lab.cluster.plan import add_ons, addresses, hand_edits, making
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NodePlan
from hadoop_lab.cluster.plan.settings import Choices
from hadoop_lab.cluster.plan.topology import Host

PLATFORM = "Linux x86_64"
OLDEST_GLIBC = "2.28"  # that locks/conda.json is solved for
# These lack symbolic links, or the sockets and FIFOs of run/. WSL2 mounts drvfs through 9p.
WITHOUT_LINKS = ("vfat", "exfat", "msdos", "vboxsf")
WINDOWS_DRIVE = "drvfs"
# The compiler that builds Pydoop is on disk only during the first install.
FIRST_INSTALL_MB = 2048
STATE_MB = 512
RESTART_MB = 128  # a full HDFS must still start, or nothing in it could be deleted
GUARDED_OPTIONS = (
    "yarn.app.mapreduce.am.admin-command-opts",
    "mapreduce.admin.map.child.java.opts",
    "mapreduce.admin.reduce.child.java.opts",
)


def host_faults(facts: Facts) -> Iterator[str]:
    yield from _system_faults(facts)
    yield from _folder_faults(facts)
    for name, address in facts["addresses"].items():
        if address is None:
            yield (
                f"The host name {name!r} does not resolve, and Hadoop looks it up in every JVM. "
                f"Add this line to /etc/hosts: 127.0.0.1 {name}"
            )
    if facts["addresses"]["localhost"] not in (None, "127.0.0.1"):
        yield f"localhost is {facts['addresses']['localhost']}. Make it 127.0.0.1 in /etc/hosts"


def memory_faults(choices: Choices, machine: Host, cluster_workers: int) -> Iterator[str]:
    machine_mb = machine.facts["memory_mb"]
    least_mb = making.least_budget(choices, machine, cluster_workers)
    needs = f"{machine.workers} workers need" if machine.workers > 1 else "a node needs"
    extras = ["high availability"] * bool(machine.seats)
    extras += ["its add-ons"] * bool(machine.is_master and add_ons.memory_mb(choices.switched_on))
    if extras:
        needs = f"with {' and '.join(extras)}, {needs}"
    if machine_mb < least_mb:
        yield (
            f"This machine or its container has {machine_mb} MB of memory, and {needs} "
            f"{least_mb} MB. Give it {-(-least_mb // 1024)} GB or more"
        )
    elif (
        machine.is_node
        and choices.memory is not None
        and not least_mb <= choices.memory <= machine_mb
    ):
        yield (
            f"The memory budget is {choices.memory} MB, but {needs} {least_mb} MB and this "
            f"machine has {machine_mb} MB. Choose a --memory between them"
        )


def plan_faults(plan: NodePlan, facts: Facts) -> Iterator[str]:
    yield from _port_faults(plan, facts)
    yield from hand_edits.foreign_files(plan, facts)
    for name, value in plan.properties.items():
        is_a_service = plan.members and name == "fs.defaultFS"
        if addresses.named_host(name, value) not in (None, *plan.own_hosts) and not is_a_service:
            place = " and ".join(plan.own_hosts[1:]) or "this machine"
            yield (
                f"{name}={value} reaches beyond {place}, and Hadoop lets whoever connects run code "
                "as you. Keep the kit's host, and use an SSH tunnel for access from elsewhere"
            )
        if name in GUARDED_OPTIONS and plan.jobs_agent_option not in value.split():
            yield (
                f"{name} lacks {plan.jobs_agent_option}, which keeps jobs' ports on loopback. "
                "Add that option, or use mapred.child.java.opts for your own"
            )
    for name in (name for it in add_ons.named(plan.add_ons) for name in it.guarded):
        if AGENT_JAR not in plan.properties[name]:
            yield f"{name} keeps other accounts off jobs' ports. Restore it: hlab up --unset {name}"
    for name in addresses.CONTAINER_FOLDERS:
        for path in map(str.strip, plan.properties[name].split(",")):
            if " " in path.replace(plan.home, ""):
                yield f"{name} has a space in {path}, at which YARN splits it. Choose another"
    for name, paths in facts["filled_storage"].items():
        for path in paths:
            if path not in plan.storage[name]:
                yield (
                    f"{name} would move from {path}, which holds HDFS data, to "
                    f"{', '.join(plan.storage[name])}. Leave the property out to keep the data "
                    "where it is, or run hlab down and move the folder yourself first"
                )


def _system_faults(facts: Facts) -> Iterator[str]:
    def numbers(version: str) -> list[int]:
        return list(map(int, re.findall(r"\d+", version)))

    if facts["platform"] != PLATFORM:
        yield f"This host is {facts['platform']}; the kit needs {PLATFORM}, or --docker"
    if facts["kernel"].endswith("-Microsoft"):
        yield (
            "This is WSL 1, which does not tell whose a connection is. "
            "In PowerShell, run: wsl --set-version DISTRIBUTION 2"
        )
    if numbers(facts["glibc"]) < numbers(OLDEST_GLIBC):
        yield (
            f"This host has {'glibc ' + facts['glibc'] if facts['glibc'] else 'no glibc'}, and the "
            f"kit's Java and Python need glibc {OLDEST_GLIBC}. Use a newer Linux, or --docker"
        )
    for program in facts["missing_programs"]:
        yield f"This host has no {program}, with which YARN starts containers. Install it"


def _mount_faults(variable: str, path: str, kind: str, options: str) -> Iterator[str]:
    elsewhere = f"Set {variable} to a folder on another disk"
    if kind in WITHOUT_LINKS:
        yield f"{variable} ({path}) is on {kind}, which has no symbolic links. {elsewhere}"
    if WINDOWS_DRIVE in options and variable == "HLAB_HOME":
        yield f"{variable} ({path}) is on a Windows drive, which has no sockets. {elsewhere}"
    if "noexec" in options.split(","):
        yield f"{variable} ({path}) is mounted noexec, so no program there can run. {elsewhere}"


def _folder_faults(facts: Facts) -> Iterator[str]:
    home = Home(Path(facts["home"]))
    installed = Cache(Path(facts["cache"])).runtime.name in facts["cache_entries"]
    needs = {"HLAB_HOME": (facts["home"], RESTART_MB if facts["last_plan"] else STATE_MB)}
    needs["HLAB_CACHE"] = (facts["cache"], 0 if installed else FIRST_INSTALL_MB)
    for variable, (path, needed_mb) in needs.items():
        disk = facts["disks"][variable]
        if fault := path_fault(variable, path):
            yield fault
        yield from _mount_faults(variable, path, **facts["mounts"][variable])
        if needed_mb and not disk["writable"]:
            yield f"{variable} ({path}) is not a folder that you can write to. Choose another"
        if disk["free_mb"] < needed_mb:
            yield (
                f"The disk of {variable} ({path}) has {disk['free_mb']} MB free and needs "
                f"{needed_mb} MB. Free some space, or set {variable} to another disk"
            )
    yield from takeover_faults(home, facts["home_entries"])
    if any(Path(facts["cache"]).is_relative_to(path) for path in home.owned):
        yield f"HLAB_CACHE ({facts['cache']}) is in a folder that hlab destroy deletes. Move it"


def takeover_faults(home: Home, entries: Sequence[str]) -> Iterator[str]:
    taken = [path.name for path in home.owned if path.name in entries]
    if home.settings_file.name in taken:
        return
    if {home.plan_file.name, home.hadoop.name, home.kit.name} <= set(taken):
        yield (
            f"{home.settings_file}, which holds this cluster's settings, is missing. Put it back, "
            f"or keep the data and return to the default settings: touch {home.settings_file}"
        )
    elif taken:
        yield (
            f"HLAB_HOME ({home.root}) already holds {', '.join(taken)}, which hadoop-lab did "
            "not make. Set HLAB_HOME to a new folder"
        )


def taken_ports(ports: Sequence[str]) -> str:
    return f"Another program is listening on port {', '.join(ports)}. {addresses.MOVE_THE_PORTS}"


def _port_faults(plan: NodePlan, facts: Facts) -> Iterator[str]:
    ports = [(port, name) for name, it in plan.daemons.items() for port in it.ports.values()]
    if taken := [f"{port} ({name})" for port, name in ports if port in facts["foreign_ports"]]:
        yield taken_ports(taken)
    for port, uses in Counter(port for port, _ in ports).items():
        if uses > 1:
            yield f"{uses} address properties name port {port}. Give each its own"
