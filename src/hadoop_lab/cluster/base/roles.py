"""Asks the daemons of a highly available cluster what each is doing now."""

import contextlib
import http.client
import queue
import re
import socket
import threading
from collections.abc import Iterator, Mapping
from urllib.parse import urlsplit

ACTIVE, STANDBY = "active", "standby"
ANSWER_SECONDS = 3
ZOOKEEPERS_QUESTION = b"srvr"
# The page of each kind that tells.
PATHS = {
    "namenode": "/jmx?qry=Hadoop:service=NameNode,name=NameNodeStatus",
    "resourcemanager": "/ws/v1/cluster/info",
}


def of_pages(kind: str, pages: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each daemon's name and role, as the answers come. The role of a silent one is empty."""
    answers: queue.SimpleQueue[tuple[str, str]] = queue.SimpleQueue()

    def ask(name: str) -> None:
        answers.put((name, of_page(kind, pages[name])))

    for name in pages:
        threading.Thread(target=ask, args=(name,), daemon=True).start()  # none waits for it at exit
    return (answers.get() for _ in pages)


def in_charge(kind: str, pages: Mapping[str, str]) -> str:
    """The active one; else one that answers; else the first."""
    answering = []
    for name, role in of_pages(kind, pages):
        if role == ACTIVE:
            return name
        answering += [name] * bool(role)
    return [*sorted(answering), *pages][0]


def of_page(kind: str, page: str) -> str:
    connection = http.client.HTTPConnection(urlsplit(page).netloc, timeout=ANSWER_SECONDS)
    with contextlib.suppress(OSError, http.client.HTTPException), contextlib.closing(connection):
        connection.request("GET", PATHS[kind], headers={"Accept": "application/json"})
        if found := re.search(rb'"(?:ha)?State" ?: ?"(\w+)"', connection.getresponse().read()):
            return found[1].decode().lower()
    return ""


def of_zookeeper(address: str) -> str:
    """Leader, follower or standalone; empty while it has no quorum. Raises if it is not there."""
    host, _, port = address.partition(":")
    with socket.create_connection((host, int(port)), ANSWER_SECONDS) as connection:
        connection.sendall(ZOOKEEPERS_QUESTION)
        with connection.makefile("rb") as answer:
            found = re.search(rb"Mode: (\w+)", answer.read())
    return found[1].decode() if found else ""
