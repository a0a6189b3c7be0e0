"""Names and routes, as this host sees them."""

from __future__ import annotations

import contextlib
import socket

CONNECT_SECONDS = 3

_claims: dict[int, socket.socket] = {}


def address_of(name: str) -> str | None:
    try:
        return socket.gethostbyname(name)
    except (OSError, UnicodeError):
        return None


def peer(name: str, port: int) -> dict[str, str | None]:
    """A node as this host sees it. A refused connection shows that packets get there."""
    address = address_of(name)
    seen = {"address": address, "reverse": None, "source": None, "fault": None}
    if not address:
        return seen
    with contextlib.suppress(OSError):
        reverse = socket.gethostbyaddr(address)[0]
        seen["reverse"] = reverse if address_of(reverse) == address else None  # as Java checks it
    with socket.socket() as probe:
        probe.settimeout(CONNECT_SECONDS)
        try:
            with socket.socket(type=socket.SOCK_DGRAM) as route:  # sends nothing
                route.connect((address, port))
                seen["source"] = route.getsockname()[0]
            probe.connect((address, port))
        except ConnectionRefusedError:
            pass
        except OSError as fault:
            seen["fault"] = f"port {port}: {fault.strerror or fault}"
    return seen


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", port))


def free_offset() -> int:
    """A port offset that no running cluster has. These keep every port outside the range that
    Linux lends to outgoing connections, and no two of them share a port."""
    offsets = range(12000, 12800, 100)
    unused = (n for n in offsets if not (is_listening(9000 + n) or is_listening(8088 + n)))
    return next(filter(_claim, unused))


def _claim(offset: int) -> bool:
    """Until this process ends: its cluster takes a while to listen, and another may be looking."""
    if offset not in _claims:
        with contextlib.suppress(OSError):
            _claims[offset] = socket.create_server(("127.0.0.1", 8086 + offset))
    return offset in _claims
