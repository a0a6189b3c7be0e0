"""Whether the cluster is usable: every node has joined, and a file goes in and comes back."""

import contextlib
import json
import re
import secrets
import socket
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

import requests

from hadoop_lab.cluster.base import roles
from hadoop_lab.cluster.base.network import CONNECT_SECONDS
from hadoop_lab.cluster.base.processes import listening_ports
from hadoop_lab.cluster.base.roles import ACTIVE
from hadoop_lab.cluster.node import redundancy, web
from hadoop_lab.cluster.node.supervisor import Process, Supervisor, SupervisorError
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import kind_of

SAFE_MODE = "HDFS is in safe mode"
LOW_ON_DISK = "Resources are low"  # the NameNode's words; this safe mode never ends by itself
UNHEALTHY = "is unhealthy"
_NO_ROUTE = "No route to host|Network is unreachable|Failed to resolve"
States = dict[str, dict[str, Any]]


@dataclass
class Health:
    daemons: dict[str, dict[str, Any]] = field(default_factory=dict)
    datanodes: list[dict[str, Any]] = field(default_factory=list)
    nodemanagers: list[dict[str, Any]] = field(default_factory=list)
    space: dict[str, int] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # it works, with less to spare


def examine(
    home: Home,
    *,
    round_trip: bool = True,
    only: Collection[str] = (),
    states_from: Callable[[], States] | None = None,
) -> Health:
    """`states_from` is the cluster's own way to them, which may see more than this machine does."""
    try:
        states = states_from() if states_from else daemon_states(home)
    except SupervisorError as fault:
        return Health(problems=[str(fault)])
    health = Health(daemons={n: it for n, it in states.items() if not only or kind_of(n) in only})
    members = {name: it for name, it in health.daemons.items() if name in home.plan.members}
    add_roles(home, members)
    health.problems, health.warnings = redundancy.problems(members), redundancy.warnings(members)
    for name, daemon in health.daemons.items():
        if daemon["state"] != "running" and name not in members:
            health.problems.append(f"The {name} is {daemon['state']}")
    for kind, check in (("namenode", _check_hdfs), ("resourcemanager", _check_yarn)):
        group = redundancy.of_kind(health.daemons, kind).values()
        try:
            if any(it["state"] == "running" and it.get("role", ACTIVE) == ACTIVE for it in group):
                check(home, health)
        except web.ERRORS as fault:
            health.problems.append(f"The {kind} does not answer: {fault}")
    if round_trip and not health.problems and (fault_text := round_trip_fault(home)):
        health.problems.append(fault_text)
    return health


def daemon_states(home: Home, only: Collection[str] | None = None) -> States:
    """Of this node's daemons, and by their pages or ports, of those that it watches."""
    plan, states = home.plan, _own_states(home) if home.plan.daemons else {}

    def state_of(name: str) -> str:
        page = plan.pages[name]
        return _page_state(page) if page else _port_state(plan.members[name]["address"])

    names = [name for name in plan.pages if only is None or name in only]
    elsewhere = [name for name in names if name not in states and _is_in_sight(home, name)]
    with ThreadPoolExecutor(32) as pool:
        for name, state in zip(elsewhere, pool.map(state_of, elsewhere), strict=True):
            states[name] = {"state": state, "pid": None}
    return {name: it for name, it in states.items() if name in names}


def add_roles(home: Home, members: States) -> None:
    """What each is doing now, such as "standby"; empty if it is down or silent."""

    def role_of(name: str) -> str:
        kind, page = kind_of(name), home.plan.pages[name]
        if members[name]["state"] != "running":
            return ""
        if kind in roles.PATHS:
            return roles.of_page(kind, page)
        with contextlib.suppress(OSError):  # which the errors of requests are too
            if kind == "zookeeper":
                return roles.of_zookeeper(home.plan.members[name]["address"])
            if page:
                with web.session() as client:
                    client.head(f"{page}/static/", timeout=roles.ANSWER_SECONDS)
            return "ready"
        return ""

    unknown = [name for name, it in members.items() if "role" not in it]
    with ThreadPoolExecutor(32) as pool:
        for name, role in zip(unknown, pool.map(role_of, unknown), strict=True):
            members[name] |= {"id": home.plan.members[name]["id"], "role": role}


def _is_in_sight(home: Home, name: str) -> bool:
    return bool(home.plan.pages[name] or home.plan.members[name]["address"])


def _port_state(address: str) -> str:
    host, _, port = address.partition(":")
    try:
        socket.create_connection((host, int(port)), CONNECT_SECONDS).close()
    except OSError as fault:
        return "stopped" if isinstance(fault, ConnectionRefusedError) else "unreachable"
    return "running"


def _own_states(home: Home) -> States:
    """A daemon is running once all its ports are open."""
    processes, open_ports = Supervisor(home).processes(), set(listening_ports().values())
    states = {}
    for name in home.plan.daemons:
        process = processes.get(name, Process("STOPPED", 0))
        if process.is_alive:
            state = "running" if open_ports.issuperset(home.plan.open_ports(name)) else "starting"
        else:
            state = "stopped" if process.state in ("STOPPED", "STOPPING") else "dead"
        states[name] = {"state": state, "pid": process.pid or None}
    return states


def _page_state(url: str) -> str:
    try:
        with web.session() as client:
            status = client.head(f"{url}/static/", timeout=CONNECT_SECONDS).status_code
    except requests.ReadTimeout:
        return "running"  # and busy, or paused
    except web.ERRORS as fault:
        is_lost = isinstance(fault, requests.ConnectTimeout) or re.search(_NO_ROUTE, str(fault))
        return "unreachable" if is_lost else "stopped"
    is_down = status in (HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)  # a gateway says so
    return "stopped" if is_down else "running"


def round_trip_fault(home: Home) -> str | None:
    content = secrets.token_hex(8)
    path = f"/tmp/.hlab-health-{content}"
    client = web.webhdfs(home)
    try:
        try:
            client.write(path, content.encode())
            with client.read(path) as file:
                return None if file.read() == content.encode() else f"{path} came back changed"
        finally:
            client.delete(path)
    except web.ERRORS as fault:
        return f"WebHDFS cannot store a file: {str(fault).splitlines()[0]}"


def _check_hdfs(home: Home, health: Health) -> None:
    if not (info := web.namenode_bean(home, "NameNodeInfo")):
        health.problems.append("The namenode is loading its image")
        return
    health.space = {"capacity": info["Total"], "used": info["Used"], "free": info["Free"]}
    planned = home.plan.datanodes.values()
    health.datanodes = [
        {"address": node["xferaddr"], "state": node["adminState"], "blocks": node["numBlocks"]}
        for node in json.loads(info["LiveNodes"]).values()
        if not planned or node["xferaddr"] in planned  # a retired one counts as live for a while
    ]
    _count(health, "DataNodes", len(health.datanodes), home.plan.workers)
    if info["Safemode"]:
        health.problems.append(f"{SAFE_MODE}. {' '.join(info['Safemode'].split())}")


def _check_yarn(home: Home, health: Health) -> None:
    listed = web.get_json(home, "resourcemanager", "/ws/v1/cluster/nodes?states=RUNNING,UNHEALTHY")
    for node in (listed["nodes"] or {}).get("node", ()):
        memory = {"memory_mb": node["usedMemoryMB"] + node["availMemoryMB"]}
        memory["used_mb"] = node["usedMemoryMB"]
        # Only a heartbeat brings the machine's use of memory.
        has_reported = node["resourceUtilization"]["nodePhysicalMemoryMB"] > 0
        report = {"state": node["state"], "reported_ms": node["lastHealthUpdate"] * has_reported}
        health.nodemanagers.append({"address": node["id"], **report, **memory})
        if node["state"] != "RUNNING":
            health.problems.append(f"NodeManager {node['id']} {UNHEALTHY}: {node['healthReport']}")
    _count(health, "NodeManagers", len(health.nodemanagers), home.plan.workers)


def _count(health: Health, kind: str, joined: int, expected: int) -> None:
    if joined < expected:
        health.problems.append(f"{joined} of {expected} {kind} have joined")
