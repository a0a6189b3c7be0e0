"""The engine that the docker command would use. Launchers import this, and mostly need no more."""

import contextlib
import os
import socket
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.forms.docker import HOME
from hadoop_lab.errors import LabError

Write = Callable[[bytes], object]
Feed = Callable[[Write], object]

PROJECT_LABEL = "com.docker.compose.project"
SERVICE_LABEL = "com.docker.compose.service"
NOT_RUNNING = "The cluster's containers are not running. Start them: hlab up"
# The package drops any output that arrives with the engine's headers, so commands await a line.
_ON_CUE = ("sh", "-c", 'read _ && exec "$@"', "sh")
STDOUT = 1  # the kind of a frame
EXIT_SECONDS = 10  # the engine may close a command's output just before it has its status


class Engine:
    """One Compose project's containers, each known by its service's name."""

    def __init__(self, project: str) -> None:
        self.project = project
        self._api: Any = None

    @contextlib.contextmanager
    def api(self) -> Iterator[Any]:
        import requests
        from docker.client import from_env
        from docker.context import ContextAPI
        from docker.errors import APIError, DockerException

        try:
            self._api = self._api or from_env().api
            yield self._api
        except APIError as fault:
            raise LabError(f"Docker's engine refused: {fault.explanation}") from None
        except (DockerException, requests.RequestException) as fault:
            context = ContextAPI.kwargs_from_context().get("base_url", "the docker context")
            where = os.environ.get("DOCKER_HOST") or context
            raise LabError(
                f"Docker's engine does not answer at {where}: {_first_cause(fault)}. "
                "Start it, and check that you may use it: docker info"
            ) from None

    def name(self, service: str) -> str:
        return f"{self.project}-{service}"

    def machine(self) -> dict[str, int]:
        """What the containers share: on macOS and Windows that is Docker's virtual machine."""
        with self.api() as api:
            info = api.info()
        return {"cores": info["NCPU"], "memory_mb": info["MemTotal"] >> 20}

    def running(self) -> dict[str, Any]:
        with self.api() as api:
            found = api.containers(filters={"label": f"{PROJECT_LABEL}={self.project}"})
        return {container["Labels"][SERVICE_LABEL]: container for container in found}

    def volumes(self) -> list[str]:
        with self.api() as api:
            found = api.volumes(filters={"label": f"{PROJECT_LABEL}={self.project}"})
        return [volume["Name"] for volume in found["Volumes"] or ()]

    def execute(
        self, service: str, command: Sequence[str], feed: Feed, stdout: Write, stderr: Write
    ) -> int:
        from docker.utils.socket import frames_iter

        run, stream, line = self.start(service, command)
        with contextlib.closing(stream):
            converse(line, frames_iter(line, tty=False), feed, stdout, stderr)
        return self.status(run)

    def start(self, service: str, command: Sequence[str]) -> tuple[str, Any, Any]:
        """In its HLAB_HOME. Gives its id, the package's stream, and the connection under that."""
        try:
            with self.api() as api:
                words = [*_ON_CUE, *command]
                run = api.exec_create(self.name(service), words, stdin=True, workdir=HOME)["Id"]
                stream = api.exec_start(run, socket=True)
        except LabError:
            if service not in self.running():
                raise LabError(NOT_RUNNING) from None
            raise
        line = getattr(stream, "_sock", stream)  # the package's wrapper cannot write
        line.settimeout(None)
        with contextlib.suppress(OSError):  # the command has ended
            line.sendall(b"\n")
        return run, stream, line

    def status(self, run: str) -> int:
        with self.api() as api:
            wait_until(lambda: not api.exec_inspect(run)["Running"], EXIT_SECONDS, interval=0.005)
            status = api.exec_inspect(run)["ExitCode"]
        return 1 if status is None else int(status)


def converse(
    line: Any, frames: Iterable[tuple[int, bytes]], feed: Feed, stdout: Write, stderr: Write
) -> None:
    """`feed` writes the input, in a thread that may outlast the command."""
    threading.Thread(target=_feed, args=(feed, line), daemon=True).start()
    try:
        # The engine resets the line if the command has left some input unread.
        with contextlib.suppress(ConnectionResetError):
            for kind, content in frames:
                (stdout if kind == STDOUT else stderr)(content)
    finally:
        _end_input(line)


def _feed(feed: Feed, line: Any) -> None:
    try:
        with contextlib.suppress(OSError):  # the command has ended
            feed(line.sendall)
    finally:
        _end_input(line)


def _end_input(line: Any) -> None:
    with contextlib.suppress(Exception):  # it is closed, and each transport has its own errors
        if isinstance(line, socket.socket):
            socket.socket.shutdown(line, socket.SHUT_WR)  # a TLS socket's own would end both ways
        else:
            line.send(b"")  # on Windows' named pipe, an empty message means the end


def _first_cause(fault: BaseException) -> str:
    while cause := fault.__cause__ or fault.__context__:
        fault = cause
    return str(getattr(fault, "strerror", None) or fault)
