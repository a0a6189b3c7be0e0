"""The relay keeps the launchers' next command started, and hands them the connection to it.

To import the docker package and start a command takes longer than all the rest of hdfs dfs -ls.
"""

import contextlib
import json
import select
import socket
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from hadoop_lab.cluster.forms.docker import CLIENT
from hadoop_lab.cluster.forms.docker.engine import Engine
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

SOCKET = "standby.sock"
ANSWER_SECONDS = 10
MESSAGE_BYTES = 4096


def take(home: Home, command: Sequence[str]) -> tuple[list[str], str, socket.socket] | None:
    """The running containers, and the command's id and connection, if a relay has one."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError, ValueError), socket.socket(socket.AF_UNIX) as relay:
            relay.settimeout(ANSWER_SECONDS)
            relay.connect(str(home.run / SOCKET))
            relay.sendall(json.dumps(command).encode())
            answer, (descriptor,), *_ = socket.recv_fds(relay, MESSAGE_BYTES, 1)
            running, run = json.loads(answer)
            return running, run, socket.socket(fileno=descriptor)
    return None


def frames(line: socket.socket) -> Iterator[tuple[int, bytes]]:
    with line.makefile("rb") as stream:
        while header := stream.read(8):
            yield header[0], stream.read(int.from_bytes(header[4:]))


def serve(home: Home, engine: Engine) -> None:
    if sys.platform != "linux":
        return
    (home.run / SOCKET).unlink(missing_ok=True)
    spares: dict[bytes, tuple[str, Any, Any]] = {}
    with socket.create_server(str(home.run / SOCKET), family=socket.AF_UNIX) as listener:
        while True:
            with contextlib.suppress(OSError, ValueError, LabError):
                with listener.accept()[0] as launcher:
                    command = json.loads(asked := launcher.recv(MESSAGE_BYTES))
                    started = spares.pop(asked) if asked in spares else None
                    run, stream, line = started or engine.start(CLIENT, command)
                    if type(line) is not socket.socket:
                        return  # one through TLS or SSH cannot change hands
                    # The node takes the end of it for the launcher's death, so no copy stays here.
                    with stream, socket.socket(fileno=line.detach()) as line:
                        if not select.select([line], [], [], 0)[0]:  # or its container has ended
                            answer = json.dumps([list(engine.running()), run]).encode()
                            socket.send_fds(launcher, [answer], [line.fileno()])
                spares[asked] = engine.start(CLIENT, command)
