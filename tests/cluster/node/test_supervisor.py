import os
import socket
import subprocess
import sys

from hadoop_lab.cluster.base.processes import PROCESS_MARK
from hadoop_lab.cluster.node.supervisor import Supervisor
from hadoop_lab.cluster.plan.home import Home

# As a JVM may, it loses its first thread well before its last.
SLOW_TO_END = """
import ctypes, os, signal, socket, threading
server = socket.create_server(("127.0.0.1", 0))
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
print(server.getsockname()[1], flush=True)
signal.sigwait([signal.SIGTERM])
threading.Timer(0.3, os._exit, [0]).start()
ctypes.CDLL(None).pthread_exit(None)
"""


def test_the_ports_of_leftovers_are_free_once_they_are_ended(tmp_path):
    env = os.environ | {PROCESS_MARK: str(tmp_path)}
    command = [sys.executable, "-c", SLOW_TO_END]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as leftover:
        port = int(leftover.stdout.readline())
        assert Supervisor(Home(tmp_path)).end_leftovers()
        with socket.socket() as probe:
            assert probe.connect_ex(("127.0.0.1", port))
