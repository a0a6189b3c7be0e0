"""`jupyter` and its subcommands, on the jobs' Python with Jupyter's packages in front."""

import signal
import socket
import sys
from importlib.metadata import entry_points
from typing import Any

from hadoop_lab.cluster.base import callers
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands.add_ons import jupyter

sys.path.insert(0, str(jupyter.packages(Home())))
sys.path.append(str(jupyter.OWN_FILES))  # for the entry point of its kernel's provisioner

from tornado.httpserver import HTTPServer

assert sys.platform == "linux"


class GuardedServer(HTTPServer):  # type: ignore[misc]
    """Closes a connection from another account, as the cluster's daemons do."""

    def handle_stream(self, stream: Any, address: object) -> None:
        family = stream.socket.family
        if family == socket.AF_UNIX or (family == socket.AF_INET and _is_trusted(stream.socket)):
            super().handle_stream(stream, address)
        else:
            stream.close()


def _is_trusted(connection: socket.socket) -> bool:
    try:
        return callers.is_trusted(connection)
    except OSError:  # it has hung up
        return False


def main() -> Any:
    scripts, words = entry_points(group="console_scripts"), sys.argv[1:]
    HTTPServer.configure(GuardedServer)
    if words and words[0] in jupyter.SERVERS:
        for stop in (signal.SIGINT, signal.SIGHUP):  # Jupyter tidies up only after SIGTERM
            if signal.getsignal(stop) != signal.SIG_IGN or stop == signal.SIGINT:
                signal.signal(stop, lambda *_: signal.raise_signal(signal.SIGTERM))
    name = (
        f"jupyter-{words.pop(0)}" if words and f"jupyter-{words[0]}" in scripts.names else "jupyter"
    )
    sys.argv = [str(jupyter.packages(Home()) / "bin" / name), *words]  # for --help to list them
    return scripts[name].load()()


sys.exit(main())
