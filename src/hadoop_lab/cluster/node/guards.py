"""Proves that each daemon of this node refuses what the agent's two guards should refuse."""

import contextlib
import socket
import sys
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor

from hadoop_lab.cluster.base.roles import ZOOKEEPERS_QUESTION
from hadoop_lab.cluster.node import web
from hadoop_lab.cluster.node.supervisor import Supervisor
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.topology import LOCAL_ADDRESS
from hadoop_lab.errors import LabError

# A loopback address that hlab.agent.Listeners never lets in.
PROBE_ADDRESS = "127.255.255.254"
REFUSAL = b"hadoop-lab answers only under"


def prove(home: Home, names: Collection[str]) -> None:
    """Stop any daemon that lacks a guard, and say which it lacks."""
    with ThreadPoolExecutor() as pool:
        found = pool.map(lambda name: list(_missing(home, name)), names)
        lacking = {name: guards for name, guards in zip(names, found, strict=True) if guards}
    if lacking:
        Supervisor(home).stop(lacking)
        raise LabError(
            *(
                f"The {name} ran without its {' and its '.join(guards)}, so it was stopped. Take "
                f"other Hadoop jars and Java agents out of {home.conf / 'hadoop-env.sh'} and "
                f"{home.share}, and run: hlab up"
                for name, guards in lacking.items()
            )
        )


def _missing(home: Home, name: str) -> Iterator[str]:
    daemon = home.plan.daemons[name]
    page = home.plan.address, daemon.page_port
    # A DataNode serves WebHDFS with Netty, and its other pages with Jetty.
    paths = ["/", "/webhdfs/v1/"] if daemon.kind == "datanode" else ["/"]
    has_page = bool(home.plan.pages[name])
    # Each kind gets a question that it would answer. Hadoop's RPC ports answer HTTP with a hint.
    question = ZOOKEEPERS_QUESTION if daemon.kind == "zookeeper" else _request("/")
    ports = daemon.ports.values() if daemon.kind == "journalnode" else [daemon.page_port]
    try:
        if any(_ask((page[0], port), question, source=PROBE_ADDRESS) for port in ports):
            yield "socket guard"
        if has_page and not all(REFUSAL in _ask(page, _request(path)) for path in paths):
            yield "HTTP guard"
    except OSError as fault:
        raise LabError(
            f"The {name} does not answer on port {page[1]} ({fault}), so its guards could not be "
            "checked. Try again; if it lasts: hlab down && hlab up"
        ) from None


def _request(path: str) -> bytes:
    """Under another host name."""
    return f"GET {path} HTTP/1.0\r\nHost: guard.invalid\r\n\r\n".encode()


def _ask(page: tuple[str, int], question: bytes, source: str = "") -> bytes:
    """The answer; empty if the connection is just closed."""
    answer = b""
    with socket.socket() as connection:
        if sys.platform == "linux" and source and page[0] == LOCAL_ADDRESS:
            # Or WSL2's mirrored networking would route it through Windows, which has only
            # 127.0.0.1. Before Linux 5.7, and so before that mode, this takes root.
            with contextlib.suppress(PermissionError):
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
        connection.settimeout(web.timeout_seconds)
        connection.bind((source, 0))
        connection.connect(page)
        try:
            connection.sendall(question)
            while REFUSAL not in answer and (part := connection.recv(4096)):
                answer += part
        except ConnectionError:
            if not source:
                raise
    return answer
