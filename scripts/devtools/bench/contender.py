"""What the benchmark needs of a cluster, and the kit as one."""

import os
import sys
from abc import ABC, abstractmethod
from pathlib import Path

from devtools import release
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.base.processes import cluster_pids
from hadoop_lab.cluster.plan.home import Home

Command = list[str | Path]


class Contender(ABC):
    """Only one runs at a time."""

    def __init__(self, root: Path, hadoop: Path) -> None:
        self.root, self.hadoop = root, hadoop

    @abstractmethod
    def environment(self) -> dict[str, str]: ...

    @abstractmethod
    def start(self) -> None:
        """Return once HDFS is writable and the NodeManager has joined."""

    @abstractmethod
    def stop(self) -> None: ...

    @abstractmethod
    def pids(self) -> list[int]: ...

    @abstractmethod
    def pydoop_command(self, job: Path, source: str, target: str, reducers: int) -> Command: ...

    def close(self) -> None:
        """For good."""
        self.stop()

    def place(self) -> Command:
        """The words that lead to where this cluster's user sits."""
        return []

    def run(self, command: Command) -> str:
        failure = f"{' '.join(map(str, command))} failed:"
        command = [*self.place(), *command]
        return programs.run(command, env=self.environment(), failure=failure)


class Kit(Contender):
    def __init__(self, root: Path, *options: str | Path) -> None:
        super().__init__(root, Home(root).hadoop)
        self.options = options

    def environment(self) -> dict[str, str]:
        home = Home(self.root)
        ours = home.environment() if home.plan_file.exists() else {"HLAB_HOME": str(self.root)}
        return os.environ | ours

    def start(self) -> None:
        self.run([sys.executable, "-m", "hadoop_lab", "up", *release.OPTIONS, *self.options])
        self.options = ()  # they are remembered

    def close(self) -> None:
        self.run([sys.executable, "-m", "hadoop_lab", "destroy", "--yes"])

    def stop(self) -> None:
        self.run([sys.executable, "-m", "hadoop_lab", "down"])

    def pids(self) -> list[int]:
        return cluster_pids(self.root)

    def pydoop_command(self, job: Path, source: str, target: str, reducers: int) -> Command:
        return ["hlab", "run", "--reducers", str(reducers), job, source, target]
