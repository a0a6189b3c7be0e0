"""On Linux, a process of the user's own holds the pages' ports and turns other accounts away.

Whoever is on the machine can reach a published port, and the container cannot tell who it is. So
the relay looks, and starts each connection that it lets through with a secret for the gateway.
"""

import contextlib
import json
import os
import secrets
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hadoop_lab.cluster.base.callers import is_trusted
from hadoop_lab.cluster.base.folders import text_of
from hadoop_lab.cluster.base.processes import PROCESS_MARK, cluster_pids
from hadoop_lab.cluster.forms.docker import GATEWAY, standby
from hadoop_lab.cluster.forms.docker.engine import Engine
from hadoop_lab.cluster.forms.docker.gateway import Relay
from hadoop_lab.cluster.node import ports
from hadoop_lab.cluster.node.supervisor import Supervisor
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.topology import LOCAL_ADDRESS

GATEWAY_PORT = 8087  # before the port offset


def is_possible() -> bool:
    """Only Linux tells one account which other has a connection."""
    return sys.platform == "linux"


def state(home: Home) -> dict[str, Any]:
    """What the relay was started with, if it is running."""
    return dict(json.loads(text_of(_file(home)) or "{}")) if cluster_pids(home.root) else {}


def ensure(home: Home, project: str, pages: Sequence[int], port: int, gateway_id: str) -> Relay:
    wanted = {"project": project, "pages": list(pages), "port": port, "gateway": gateway_id}
    if not wanted.items() <= (running := state(home)).items():
        stop(home)
        # It travels as the source of a PROXY protocol line, so it has an IPv6 address's form.
        running = wanted | {"secret": ":".join(secrets.token_hex(2) for _ in range(8))}
        _file(home).write_text(json.dumps(running))
        _start(home, pages)
    return Relay(port=port, secret=running["secret"])


def stop(home: Home) -> None:
    Supervisor(home).end_leftovers()


def _file(home: Home) -> Path:
    return home.run / "relay.json"


def _start(home: Home, pages: Sequence[int]) -> None:
    with ports.reserved(LOCAL_ADDRESS, pages), contextlib.ExitStack() as opened:
        listeners = [opened.enter_context(socket.create_server((LOCAL_ADDRESS, n))) for n in pages]
        descriptors = [listener.fileno() for listener in listeners]
        subprocess.Popen(
            [sys.executable, "-Pm", __name__, _file(home), *map(str, descriptors)],
            env=os.environ | {PROCESS_MARK: str(home.root)},
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=opened.enter_context((home.logs / "relay.log").open("wb")),
            stderr=subprocess.STDOUT,
            pass_fds=descriptors,
            start_new_session=True,
        )


def _accept(listener: socket.socket, relay: Relay) -> None:
    while True:
        with contextlib.suppress(OSError):
            connection = listener.accept()[0]
            threading.Thread(target=_serve, args=(connection, relay), daemon=True).start()


def _serve(connection: socket.socket, relay: Relay) -> None:
    with contextlib.suppress(OSError), connection:
        if not is_trusted(connection):
            return
        with socket.create_connection((LOCAL_ADDRESS, relay["port"])) as gateway:
            for end in (connection, gateway):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            page = connection.getsockname()[1]
            gateway.sendall(f"PROXY TCP6 {relay['secret']} ::1 1 {page}\r\n".encode())
            (asking := threading.Thread(target=_copy, args=(connection, gateway))).start()
            _copy(gateway, connection)
            asking.join()


def _copy(source: socket.socket, sink: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while content := source.recv(1 << 18):
            sink.sendall(content)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def main(file: str, *descriptors: str) -> None:
    given = json.loads(Path(file).read_bytes())
    for descriptor in descriptors:
        listener = socket.socket(fileno=int(descriptor))
        threading.Thread(target=_accept, args=(listener, given), daemon=True).start()
    offering = Home(Path(file).parents[1]), Engine(given["project"])
    threading.Thread(target=standby.serve, args=offering, daemon=True).start()
    # It ends with the gateway, whose port any account could then take to learn the secret.
    with contextlib.suppress(Exception), (engine := Engine(given["project"])).api() as api:
        api.wait(engine.name(GATEWAY))
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
