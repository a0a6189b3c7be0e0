"""Asks Linux whose socket a connection comes from, for hlab.agent.SocketOwners. Java 8 cannot.

Each line of input is ADDRESS PORT ADDRESS PORT, from and to. The answer is a user id, or nothing.
"""

import socket
import struct
import sys

assert sys.platform == "linux"

# See sock_diag(7).
_SOCK_DIAG, _BY_FAMILY, _IS_REQUEST, _LISTENING = 4, 20, 1, 10
_HEADER = struct.Struct("=IHHII")
_QUESTION = struct.Struct("=BBxxI36sI8s")
_ANSWER = struct.Struct("=xBxx48x12xII")


def owner(kernel: socket.socket, source: tuple[str, int], target: tuple[str, int]) -> int | None:
    addresses = (socket.inet_aton(address) for address, _ in (source, target))
    ends = struct.pack("!HH16s16s", source[1], target[1], *addresses)
    asked = _QUESTION.pack(socket.AF_INET, socket.IPPROTO_TCP, 2**32 - 1, ends, 0, b"\xff" * 8)
    kernel.send(_HEADER.pack(_HEADER.size + len(asked), _BY_FAMILY, _IS_REQUEST, 0, 0) + asked)
    reply = kernel.recv(4096)
    if _HEADER.unpack_from(reply)[1] != _BY_FAMILY:
        return None
    state, uid, inode = _ANSWER.unpack_from(reply, _HEADER.size)
    # Linux answers with a listener where there is no connection. A closed socket has no inode.
    return uid if inode and state != _LISTENING else None


if __name__ == "__main__":
    netlink = socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, _SOCK_DIAG)
    for line in sys.stdin:
        words = line.split()
        found = owner(netlink, (words[0], int(words[1])), (words[2], int(words[3])))
        print("" if found is None else found, flush=True)
