"""The cluster under test, and what must hold of it after every round."""

import contextlib
import hashlib
import json
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import psutil

from devtools import release
from devtools.machines import Machines
from hadoop_lab.cluster.base.processes import cluster_pids
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import applications, leases, web
from hadoop_lab.cluster.node.supervisor import Supervisor
from hadoop_lab.cluster.plan.home import Home

Process = subprocess.Popen[str]
HLAB = (sys.executable, "-m", "hadoop_lab")
PATIENCE_SECONDS = 240


class Broken(Exception):
    """A promise did not hold."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Broken(otherwise)


class Victim:
    def __init__(
        self,
        root: Path,
        port_offset: int,
        cache: Path,
        options: Sequence[str] = (),
        machines: Machines | None = None,
    ) -> None:
        self.root, self.port_offset, self.cache = root, port_offset, cache
        self.machines = machines
        self.up_command = [
            *HLAB,
            "up",
            *release.OPTIONS,
            f"--port-offset={port_offset}",
            *(options or ["--memory=4g"]),
        ]
        self.acknowledged: dict[str, str] = {}  # each file's sha256

    @property
    def home(self) -> Home:
        return Home(self.root)

    def start(self, *command: str | Path, **variables: str) -> Process:
        own = self.home.environment() if self.home.plan_file.exists() else {}
        own |= {"HLAB_HOME": str(self.root), "HLAB_CACHE": str(self.cache)}
        return subprocess.Popen(
            command,
            env=os.environ | own | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def finish(self, process: Process) -> tuple[int, str]:
        try:
            said = process.communicate(timeout=PATIENCE_SECONDS)[0]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise Broken(f"{process.args!r} hung:\n{process.communicate()[0]}") from None
        return process.returncode, said

    def run(self, *command: str | Path) -> None:
        status, said = self.finish(self.start(*command))
        require(not status, f"{command} failed:\n{said}")

    def pid_of(self, name: str) -> int:
        if name == "supervisor":
            pid_file = self.home.run / "supervisor.pid"
            return int(pid_file.read_text() or 0) if pid_file.exists() else 0
        process = Supervisor(self.home).processes().get(name)
        return process.pid if process else 0

    def kill(self, name: str) -> None:
        if (pid := self.pid_of(name)) in cluster_pids(self.root):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def read(self, path: str) -> bytes:
        with web.webhdfs(self.home).read(path) as file:
            return bytes(file.read())

    def check_files(self, paths: list[str]) -> None:
        for path in paths:
            is_whole = hashlib.sha256(self.read(path)).hexdigest() == self.acknowledged[path]
            require(is_whole, f"{path} was acknowledged, and has changed")

    def check_at_rest(self) -> None:
        home = self.home
        for is_settled, fault in (
            (lambda: not applications.unfinished(home), "An application never ended"),
            (lambda: not leases.open_count(home), "A lease is stuck"),
            (lambda: not self._orphans(), "Processes are left outside the supervisor"),
        ):
            is_in_time = wait_until(is_settled, PATIENCE_SECONDS, interval=0.3)
            require(is_in_time, f"{fault}: {applications.unfinished(home)} {self._orphans()}")
        states = "NEW,RUNNING,UNHEALTHY,DECOMMISSIONING,LOST"
        nodes = web.get_json(home, "resourcemanager", f"/ws/v1/cluster/nodes?states={states}")
        listed = [(node["state"], node["usedMemoryMB"]) for node in nodes["nodes"]["node"]]
        require([state for state, _ in listed] == ["RUNNING"], f"YARN has ghost nodes: {listed}")
        hdfs = web.namenode_bean(home, "NameNodeInfo")
        counts = [len(json.loads(hdfs[name])) for name in ("LiveNodes", "DeadNodes")]
        require(counts == [1, 0], f"HDFS has {counts} live and dead nodes")
        require(not hdfs["NumberOfMissingBlocks"], f"Blocks are missing: {hdfs['CorruptFiles']}")

    def _orphans(self) -> list[str]:
        supervisor, found = self.pid_of("supervisor"), []
        for pid in cluster_pids(self.root):
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                if supervisor not in (pid, *(parent.pid for parent in process.parents())):
                    found.append(" ".join(process.cmdline())[-120:])
        return found
