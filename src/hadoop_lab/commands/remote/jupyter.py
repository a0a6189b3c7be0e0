"""`jupyter`. A server runs on the client node, while its port and its folder are here."""

import argparse
import contextlib
import html
import os
import secrets
import socket
import sys
import threading
import time
import webbrowser
from pathlib import Path
from urllib.parse import quote

from hadoop_lab import output
from hadoop_lab.cluster.base import callers
from hadoop_lab.commands.add_ons.jupyter import PAGES_HOST_VARIABLE, SERVERS, USUAL_PORT
from hadoop_lab.commands.remote import messages, tools
from hadoop_lab.commands.remote.call import CUT_SHORT, Call, Client
from hadoop_lab.commands.remote.live import LiveMirror
from hadoop_lab.errors import LabError

ADDRESS, PORTS_TRIED = "127.0.0.1", 50
# Joins its streams to a port of the node until either side hangs up. It fails if none listens.
TUNNEL = (
    f"exec 3<>/dev/tcp/{ADDRESS}/$0 || exit; cat <&3 & cat <&0 >&3 & wait -n; kill $(jobs -p); :"
)
# The node's trash would go with the node.
ON_THE_NODE = ["--no-browser", "--port-retries=0", "--FileContentsManager.delete_to_trash=False"]


def run(client: Client, arguments: list[str]) -> int:
    is_server = _starts_a_server(arguments)
    call = Call(client, LiveMirror() if is_server else None)
    call.home_folder = f"{client.node_home}/tmp"  # Jupyter's settings then last from call to call
    call.variables[PAGES_HOST_VARIABLE] = "localhost"
    if not is_server:
        return tools.run(call, "jupyter", arguments)
    if not os.access(".", os.W_OK):
        raise LabError(f"Notebooks could not be saved in {Path.cwd()}. Start in a folder of yours")
    parser = argparse.ArgumentParser("jupyter", add_help=False, allow_abbrev=False)
    parser.add_argument("--port", type=int, default=USUAL_PORT)
    parser.add_argument("--no-browser", action="store_true")
    chosen, others = parser.parse_known_args(arguments)
    port = (listener := _listen(chosen.port)).getsockname()[1]
    token = call.variables["JUPYTER_TOKEN"] = os.getenv("JUPYTER_TOKEN") or secrets.token_hex(24)
    opened = "".join(f"/tree/{quote(Path(it).name)}" for it in others[1:] if os.path.isfile(it))
    url = f"http://{ADDRESS}:{port}/lab{opened}?token={quote(token)}"
    page = client.home.run / f"jupyter-{port}.html"
    serving = client, listener, url, None if chosen.no_browser else page
    threading.Thread(target=_serve, args=serving, daemon=True).start()
    try:
        return tools.run(call, "jupyter", [*others, f"--port={port}", *ON_THE_NODE])
    except LabError as fault:
        if not str(fault).startswith(CUT_SHORT):
            raise
        raise LabError(f"{fault}\nThe notebooks that you saved are in {Path.cwd()}") from None
    finally:
        page.unlink(missing_ok=True)


def _starts_a_server(arguments: list[str]) -> bool:
    """Unlike `jupyter server list`."""
    command, after = [*arguments, "", ""][:2]
    return command in SERVERS and (not after or after.startswith("-") or os.path.exists(after))


def _listen(first: int) -> socket.socket:
    for port in range(first, first + PORTS_TRIED):
        with contextlib.suppress(OSError, OverflowError):
            return socket.create_server((ADDRESS, port))
    raise LabError(f"No port from {first} to {port} is free. Choose another with --port")


def _serve(client: Client, listener: socket.socket, url: str, page: Path | None) -> None:
    tunnel = ["bash", "-c", TUNNEL, str(listener.getsockname()[1])]
    while not _is_open(client, tunnel):
        time.sleep(0.5)  # the call ends if Jupyter does
    output.progress(f"JupyterLab is at {url}")
    if page:  # any account can read a browser's command line, so the token goes in a file
        page.write_text(f'<meta http-equiv="refresh" content="0;url={html.escape(url)}">')
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
    while True:
        with contextlib.suppress(OSError):
            connection = listener.accept()[0]
            threading.Thread(
                target=_pass_on, args=(client, tunnel, connection), daemon=True
            ).start()


def _is_open(client: Client, tunnel: list[str]) -> bool:
    with contextlib.suppress(LabError):  # the node is still starting
        return not client.execute_beside(tunnel, lambda _: None, lambda _: None)
    return False


def _pass_on(client: Client, tunnel: list[str], connection: socket.socket) -> None:
    def feed(write: messages.Write) -> None:
        while content := connection.recv(messages.CHUNK):
            write(content)

    with contextlib.suppress(OSError, LabError), connection:
        # Only Linux tells whose a connection is. Elsewhere there is the token alone.
        if sys.platform != "linux" or callers.is_trusted(connection):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            try:
                client.execute_beside(tunnel, feed, connection.sendall)
            finally:
                connection.shutdown(socket.SHUT_RDWR)
