"""Keeps a daemon's ports free while it starts.

Hadoop 2's 500xx ports lie in the range that Linux lends to outgoing connections, so any program's
connection can take one, and hold it for a minute after closing.
"""

import contextlib
import socket
from collections.abc import Iterable, Iterator

from hadoop_lab import output
from hadoop_lab.cluster.base.processes import listening_ports
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.plan.addresses import MOVE_THE_PORTS
from hadoop_lab.errors import LabError

CLOSED_CONNECTION_SECONDS = 65


@contextlib.contextmanager
def reserved(address: str, ports: Iterable[int]) -> Iterator[None]:
    """Bind without listening: that keeps connections off a port and still lets the daemon bind."""
    with contextlib.ExitStack() as stack:
        for port in ports:
            _reserve(stack.enter_context(socket.socket()), address, port)
        yield


def _reserve(holder: socket.socket, address: str, port: int) -> None:
    def bind() -> bool:
        try:
            holder.bind((address, port))
        except OSError:
            return False
        return True

    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    if bind():
        return
    if port not in (listening_ports() | listening_ports("tcp6")).values():
        output.progress(f"Waiting up to a minute for a connection to let go of port {port}")
        if wait_until(bind, CLOSED_CONNECTION_SECONDS, interval=0.25):
            return
    raise LabError(f"Another program holds port {port}. {MOVE_THE_PORTS}")
