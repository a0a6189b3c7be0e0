"""Which account a connection to a port on 127.0.0.1 comes from."""

import os
import socket
import sys
import time
from pathlib import Path

from hadoop_lab.cluster.base.folders import text_of

LOOKS = 3  # a table that changes while it is read can skip a row
UID, INODE, ESTABLISHED = 4, 6, "01"
MIRRORED = Path("/proc/sys/net/ipv4/conf/loopback0/route_localnet")  # WSL2's link to Windows
RESET_SECONDS = 0.02


def is_trusted(connection: socket.socket) -> bool:
    """Whether it is the owner's, root's or, under WSL2, Windows', as hlab.agent.Accounts has it."""
    theirs, ours = connection.getpeername(), connection.getsockname()
    if row := _row(theirs, ours):
        # A socket that its process has closed has no inode, and may be shown as root's.
        return row[INODE] != "0" and int(row[UID]) in (0, os.stat("/proc/self").st_uid)
    if theirs[0] != "127.0.0.1" or text_of(MIRRORED).strip() != "1":
        return False
    time.sleep(RESET_SECONDS)  # a socket that was reset has no row either, but ends this side too
    return not _row(theirs, ours) and _row(ours, theirs)[:1] == [ESTABLISHED]


def _row(source: tuple[str, int], target: tuple[str, int]) -> list[str]:
    """What follows the two addresses in Linux's table."""
    for table, prefix in [("tcp", ""), ("tcp6", "0000000000000000FFFF0000")] * LOOKS:
        start = f": {prefix}{_as_in_table(*source)} {prefix}{_as_in_table(*target)} "
        if rest := text_of(Path("/proc/net", table)).partition(start)[2]:
            return rest.partition("\n")[0].split()
    return []


def _as_in_table(address: str, port: int) -> str:
    return f"{int.from_bytes(socket.inet_aton(address), sys.byteorder):08X}:{port:04X}"
