"""Stock Hadoop listens on every interface and trusts anyone, so it gets a network of its own."""

import ast
import os
import socket
import subprocess
import sys
from typing import Any

from hadoop_lab.errors import LabError

INSIDE = "HLAB_BENCH_ISOLATED"


def is_inside() -> bool:
    return INSIDE in os.environ


def enter_loopback_only_network(carried: object = None) -> Any:
    """Run this program again in new namespaces, and return only there, with what it carried."""
    if not is_inside():
        unprivileged = ["--map-root-user"] if os.geteuid() else []
        command = ["unshare", *unprivileged, "--net", "--uts", sys.executable, *sys.orig_argv[1:]]
        os.execvpe("unshare", command, os.environ | {INSIDE: repr(carried)})
    reachable = subprocess.check_output(["ip", "-brief", "address", "show", "up"], text=True)
    if reachable.strip():
        raise LabError(f"This is not a new network namespace. Unset {INSIDE}")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    socket.sethostname("localhost")  # the real name may resolve to an address that is not in here
    return ast.literal_eval(os.environ[INSIDE])
