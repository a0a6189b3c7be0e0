"""What a container runs: it plans for its role, starts its daemons, and stops them on SIGTERM."""

import ipaddress
import os
import signal
import socket
import subprocess
import sys
import time

import psutil

from hadoop_lab import output
from hadoop_lab.cluster.base import hardware, open_files
from hadoop_lab.cluster.forms.docker import gateway, plans, readiness
from hadoop_lab.cluster.node import bring_up, daemons, layout, replication
from hadoop_lab.cluster.plan import role_files
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NodePlan
from hadoop_lab.errors import LabError

RETRY_SECONDS = 2


def main(role: str) -> None:
    open_files.cap()
    home = Home()
    for name in (readiness.READY, readiness.FAULT):
        (home.run / name).unlink(missing_ok=True)
    address = socket.gethostbyname(socket.gethostname())
    machine = {"cores": len(os.sched_getaffinity(0)), "memory_mb": hardware.memory_mb()}
    choices = plans.from_environment(os.environ)
    _write(home, plans.plan_for(role, choices, machine, address, _neighbours(address)))
    if role == plans.GATEWAY:
        _mark_ready(home, home.plan.page_ports)
        nginx = gateway.command(home, address)
        os.execv(nginx[0], nginx)
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit(0))
    try:
        if role == plans.LONE_NODE:
            subprocess.Popen(gateway.command(home, address))
        _start(home)
        signal.pause()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        daemons.stop_all(home)


def _neighbours(address: str) -> list[str]:
    """The container's network, less the engine's own address: that way in skips the gateway."""
    interfaces = [entry for entries in psutil.net_if_addrs().values() for entry in entries]
    masks = [entry.netmask for entry in interfaces if entry.address == address]
    network = ipaddress.IPv4Network(f"{address}/{masks[0] if masks else 8}", strict=False)
    return sorted(map(str, network.address_exclude(ipaddress.IPv4Network(network[1]))))


def _write(home: Home, plan: NodePlan) -> None:
    """The role has laid the image out; only its templates that follow the plan are left."""
    for file, text in (role_files.site_files(plan) | role_files.node_files(plan)).items():
        file.write_text(text, "utf-8")
    home.plan_file.write_text(plan.dumps())


def _start(home: Home) -> None:
    own = home.plan.daemons
    if home.plan.is_controller:
        layout.link(home)
    if (
        "namenode" in own
        and (former := replication.recorded_workers(home) or 0) > home.plan.workers
    ):
        raise LabError(
            f"HDFS has blocks on {former} workers, and HLAB_WORKERS is {home.plan.workers}. "
            "Raise it again. Only hlab up --docker --workers N moves blocks before it shrinks"
        )
    bring_up.start(home)
    # A cluster that is not usable keeps running, so that it can be fixed.
    while fault := _settle(home):
        output.error(fault)
        (home.run / readiness.FAULT).write_text(fault, "utf-8")
        time.sleep(RETRY_SECONDS)
    _mark_ready(home, [port for daemon in own.values() for port in daemon.ports.values()])
    output.progress("The cluster is usable.")


def _settle(home: Home) -> str | None:
    try:
        bring_up.await_usable(home)
    except LabError as fault:
        return str(fault)
    return None


def _mark_ready(home: Home, ports: list[int]) -> None:
    (home.run / readiness.READY).write_text(" ".join(map(str, ports)))


if __name__ == "__main__":
    try:
        main(" ".join(sys.argv[1:]))
    except LabError as error:
        output.error(str(error))
        sys.exit(error.exit_code)
