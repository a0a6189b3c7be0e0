"""The daemons' guard and Docker's relay judge callers alike, also under WSL2's mirrored networking.

That mode is simulated.
"""

import contextlib
import subprocess
import sys

import pytest

from hadoop_lab.cluster.base.cache import AGENT_JAR
from tests.cluster import mirrored
from tests.support import run

NOBODY = 65534
# It accepts only when told to, so that a caller can be gone by then.
SERVER = """
var server = new java.net.ServerSocket(9000), orders = new java.util.Scanner(java.lang.System.in);
for (print("listening"); orders.hasNextLine(); orders.nextLine()) {
  print(new java.util.Scanner(server.accept().getInputStream()).nextLine());
}
"""
RELAY = """
import contextlib, socket, sys
from hadoop_lab.cluster.base.callers import is_trusted
server = socket.create_server(("127.0.0.1", 9000))
print("listening", flush=True)
for _ in sys.stdin:
    while True:
        with contextlib.suppress(OSError), server.accept()[0] as connection:
            if is_trusted(connection):
                print(connection.recv(99).decode(), end="", flush=True)
                break
"""
CALLER = """
import os, socket, struct, sys
name, uid = sys.argv[1:]
os.seteuid(int(uid))
connection = socket.socket()
connection.settimeout(10)
connection.connect(("127.0.0.1", 9000))
connection.sendall(f"{name}\\n".encode())
if name == "reset":
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
if name in ("reset", "closed"):
    connection.close()
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture(params=["agent", "relay"])
def machine(request, cache, tmp_path):
    """Linux, Windows, and a function that tells which of some callers is let in first."""
    (addresses := tmp_path / "addresses").write_text("listen 127.0.0.1\n")
    java = [cache.runtime / "bin/jrunscript", f"-J-javaagent:{cache.java / AGENT_JAR}={addresses}"]
    with mirrored.machine() as (linux, windows), contextlib.ExitStack() as running:

        def start(*command):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            process = running.enter_context(subprocess.Popen(command, text=True, **pipes))
            running.callback(process.kill)
            assert process.stdout.readline()
            return process

        def first_let_in(*callers):
            for side, name, uid in callers:
                start(*side, sys.executable, "-Ic", CALLER, name, str(uid))
            print(file=server.stdin, flush=True)
            return server.stdout.readline().strip()

        servers = {"agent": [*java, "-e", SERVER], "relay": [sys.executable, "-c", RELAY]}
        server = start(*linux, *servers[request.param])
        yield linux, windows, first_let_in


@pytest.mark.slow
def test_windows_is_let_in_and_other_accounts_are_not(machine):
    linux, windows, first_let_in = machine
    others = [(linux, name, NOBODY) for name in ("open", "closed", "reset")]
    owner = (linux, "owner", 0)
    assert first_let_in(*others, (windows, "browser", NOBODY), owner) == "browser"
    assert first_let_in() == "owner"
    # With no such link, a caller that has no row is not taken for Windows.
    switch = "echo 1 > all/route_localnet; echo 0 > loopback0/route_localnet"
    run(*linux, "sh", "-ec", f"cd /proc/sys/net/ipv4/conf; {switch}")
    assert first_let_in((windows, "unknown", NOBODY), owner) == "owner"
