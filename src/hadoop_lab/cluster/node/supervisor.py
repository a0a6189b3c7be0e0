"""The node's supervisor, which keeps the daemons in the foreground and rotates their logs."""

import contextlib
import http.client
import os
import subprocess
import xmlrpc.client
from collections.abc import Iterable
from typing import Any, NamedTuple

import psutil
from supervisor.xmlrpc import Faults, SupervisorTransport

from hadoop_lab.cluster import open_files
from hadoop_lab.cluster.facts import cluster_pids
from hadoop_lab.cluster.home import Home
from hadoop_lab.cluster.node.waiting import wait_until
from hadoop_lab.errors import LabError

STOP_SECONDS = 45


class Process(NamedTuple):
    state: str
    pid: int

    @property
    def is_alive(self) -> bool:
        return self.state in ("STARTING", "RUNNING")


class Supervisor:
    def __init__(self, home: Home) -> None:
        self.home = home

    def processes(self) -> dict[str, Process]:
        """Each daemon by name; empty when the supervisor is not running."""
        try:
            listed = self._call("getAllProcessInfo")
        except (OSError, http.client.HTTPException, xmlrpc.client.Fault):
            return {}
        return {entry["name"]: Process(entry["statename"], entry["pid"]) for entry in listed}

    def ensure_running(self) -> None:
        if self.processes():
            return
        self.end_leftovers()
        (self.home.run / "supervisor.sock").unlink(missing_ok=True)
        open_files.cap()
        python = self.home.runtime / "bin" / "python"
        started = subprocess.run(
            [python, "-I", "-m", "supervisor.supervisord", "-c", self.home.supervisor_conf],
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
            try:
                self._call("stopProcess", name, False)
            except xmlrpc.client.Fault as fault:
                if fault.faultCode != Faults.NOT_RUNNING:
                    raise
        wait_until(
            lambda: not any(it.pid for name, it in self.processes().items() if name in stopping),
            STOP_SECONDS,
        )

    def end_leftovers(self) -> bool:
        """End every process that carries this cluster's mark, so never a stranger's."""
        found = False
        for end in (psutil.Process.terminate, psutil.Process.kill):
            for pid in self._marked():
                found = True
                with contextlib.suppress(psutil.NoSuchProcess):
                    end(psutil.Process(pid))
            if wait_until(lambda: not self._marked(), seconds=5):
                break
        return found

    def shut_down(self) -> None:
        if self.processes():
            self._call("shutdown")
            self.processes()  # each request turns its loop, which otherwise sleeps for a second

    def _marked(self) -> list[int]:
        return [pid for pid in cluster_pids(self.home.root) if pid != os.getpid()]

    def _call(self, method: str, *arguments: object) -> Any:
        # Going through a descriptor keeps a long HLAB_HOME under the limit on socket paths.
        folder = os.open(self.home.run, os.O_PATH)
        try:
            socket = f"unix:///proc/self/fd/{folder}/supervisor.sock"
            transport = SupervisorTransport(None, None, socket)
            with xmlrpc.client.ServerProxy("http://localhost", transport) as proxy:
                return getattr(proxy.supervisor, method)(*arguments)
        finally:
            os.close(folder)
