"""The node's supervisor, which keeps the daemons in the foreground and rotates their logs."""

import contextlib
import http.client
import os
import socket
import subprocess
import sys
import time
import xmlrpc.client
from collections.abc import Iterable
from typing import Any, NamedTuple
from xml.parsers.expat import ExpatError

import psutil

from hadoop_lab.cluster.base import open_files
from hadoop_lab.cluster.base.processes import cluster_pids
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

STOP_SECONDS = 45
ANSWER_SECONDS = 10
MODULE = "supervisor.supervisord"
NOT_RUNNING = 70  # a fault code of the supervisor, whose package Windows cannot import
SILENT = "The supervisor does not answer"


class SupervisorError(LabError):
    """A request failed. That says nothing about the daemons, which may be running jobs."""


class _Transport(xmlrpc.client.Transport):
    """Supervisor's own has no time limit."""

    def __init__(self, connected: socket.socket) -> None:
        super().__init__()
        self.connection = http.client.HTTPConnection("localhost")
        self.connection.sock = connected
        self.connection.auto_open = 0  # it would dial a TCP port after a failure

    def make_connection(self, host: object) -> http.client.HTTPConnection:
        return self.connection


class Process(NamedTuple):
    state: str
    pid: int

    @property
    def is_alive(self) -> bool:
        return self.state in ("STARTING", "RUNNING")


def _has_ended(process: psutil.Process) -> bool:
    """Its mark goes with its first thread, but its ports only with its last."""
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
    return True


class Supervisor:
    def __init__(self, home: Home) -> None:
        self.home = home

    def processes(self) -> dict[str, Process]:
        """Each daemon by name; empty only when no supervisor's process exists."""
        deadline = time.monotonic() + ANSWER_SECONDS
        while True:
            try:
                listed = self._call("getAllProcessInfo")
                break
            except SupervisorError:
                if not self._has_process():
                    return {}
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.02)  # it may be starting, or shutting down
        return {entry["name"]: Process(entry["statename"], entry["pid"]) for entry in listed}

    def ensure_running(self) -> None:
        if self.processes():
            return
        self.end_leftovers()
        (self.home.run / "supervisor.sock").unlink(missing_ok=True)
        open_files.cap()
        python = self.home.runtime / "bin" / "python"
        started = subprocess.run(
            [python, "-I", "-m", MODULE, "-c", self.home.supervisor_conf],
            cwd=self.home.run,
            env=self.home.daemon_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if started.returncode or not wait_until(self.processes, seconds=20):
            log = self.home.logs / "supervisor.log"
            raise LabError(f"The supervisor did not start; see {log}. {started.stderr.strip()}")

    def follow_configuration(self) -> None:
        """If it is running, drop the programs that its file no longer has, and add the new."""
        if not self.processes():
            return
        ((added, changed, removed),) = self._call("reloadConfig")
        self.stop(changed + removed)
        for name in changed + removed:
            self._call("removeProcessGroup", name)
        for name in changed + added:
            self._call("addProcessGroup", name)

    def start(self, name: str) -> None:
        self._call("startProcess", name, False)

    def stop(self, names: Iterable[str]) -> None:
        """Stop daemons side by side, and wait for them."""
        stopping = set(names) & set(self.processes())
        for name in stopping:
            self._call("stopProcess", name, False, harmless=NOT_RUNNING)
        wait_until(
            lambda: not any(it.pid for name, it in self.processes().items() if name in stopping),
            STOP_SECONDS,
        )

    def end_leftovers(self) -> bool:
        """End every process that carries this cluster's mark, so never another program."""
        found: set[psutil.Process] = set()
        for end in (psutil.Process.terminate, psutil.Process.kill):
            for pid in self._marked():
                with contextlib.suppress(psutil.NoSuchProcess):
                    found.add(process := psutil.Process(pid))
                    end(process)
            if wait_until(lambda: not self._marked() and all(map(_has_ended, found)), seconds=5):
                break
        return bool(found)

    def shut_down(self) -> None:
        with contextlib.suppress(SupervisorError):  # end_leftovers() comes next
            self._call("shutdown")
            self._call("getState")  # each request turns its loop, which otherwise sleeps for 1 s

    def _has_process(self) -> bool:
        for pid in self._marked():
            with contextlib.suppress(psutil.Error):
                if MODULE in psutil.Process(pid).cmdline():
                    return True
        return False

    def _marked(self) -> list[int]:
        return [pid for pid in cluster_pids(self.home.root) if pid != os.getpid()]

    def _call(self, method: str, *arguments: object, harmless: int | None = None) -> Any:
        if sys.platform != "linux":
            raise SupervisorError("Only Linux runs a supervisor")
        try:
            with contextlib.ExitStack() as opened:
                # Going through a descriptor keeps a long HLAB_HOME under the limit on socket paths.
                folder = os.open(self.home.run, os.O_PATH)
                opened.callback(os.close, folder)
                connected = opened.enter_context(socket.socket(socket.AF_UNIX))
                connected.settimeout(ANSWER_SECONDS)
                connected.connect(f"/proc/self/fd/{folder}/supervisor.sock")
                proxy = xmlrpc.client.ServerProxy("http://localhost", _Transport(connected))
                return getattr(proxy.supervisor, method)(*arguments)
        except (OSError, http.client.HTTPException, xmlrpc.client.Error, ExpatError) as fault:
            if isinstance(fault, xmlrpc.client.Fault) and fault.faultCode == harmless:
                return None
            raise SupervisorError(
                f"{SILENT} at {self.home.run / 'supervisor.sock'} ({fault}). Its daemons and jobs "
                "were left as they are. Try again; if it lasts: hlab down && hlab up"
            ) from None
