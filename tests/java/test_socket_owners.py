"""A DataNode asks Linux for one socket's owner, and judges as the table would."""

import contextlib
import os
import socket
import struct

import psutil

from hadoop_lab import socket_owners
from tests.cluster.node.test_guards import NOBODY, as_root


def connect(uid, port):
    os.seteuid(uid)
    try:
        made = socket.socket()
    finally:
        os.seteuid(0)
    made.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))  # a reset
    made.settimeout(20)
    made.connect(("127.0.0.1", port))
    return made


def is_let_in(connection):
    """A DataNode then waits for a request."""
    connection.settimeout(0.1)
    with connection, contextlib.suppress(ConnectionError):
        try:
            return bool(connection.recv(1))
        except TimeoutError:
            return True
    return False


@as_root
def test_only_an_open_connection_has_an_owner():
    with socket.create_server(("127.0.0.1", 0)) as server, netlink() as kernel:
        there = server.getsockname()
        for uid in (0, NOBODY):
            with connect(uid, there[1]) as client:
                here = client.getsockname()
                assert socket_owners.owner(kernel, here, there) == uid
            assert socket_owners.owner(kernel, here, there) is None
        assert socket_owners.owner(kernel, there, ("127.0.0.1", 1)) is None
        with socket.create_connection(there) as client:
            here = client.getsockname()
        assert socket_owners.owner(kernel, here, there) is None


def netlink():
    return socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, 4)


@as_root
def test_a_busy_datanode_tells_accounts_apart(lab):
    port = lab.home.plan.daemons["datanode"].ports["dfs.datanode.address"]
    accounts = [0, NOBODY] * 10
    waiting = [connect(uid, port) for uid in accounts]
    lab.hdfs.write(f"{lab.new_folder()}/last", b"so that all of those have been judged")
    assert list(map(is_let_in, waiting)) == [uid == 0 for uid in accounts]
    (helper,) = psutil.Process(lab.daemon_pid("datanode")).children()
    assert "hadoop_lab.socket_owners" in helper.cmdline()
