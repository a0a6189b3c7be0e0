"""The kit with three workers, in the forms that need more than a flag."""

import contextlib
import os
from pathlib import Path

from devtools import docker_engine
from devtools.bench.contender import Command, Kit
from devtools.machines import CONTROLLER, Machines
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.base.network import free_offset

WORKERS = ["worker1", "worker2", "worker3"]


class OnHosts(Kit):
    """A master and the workers, in network namespaces."""

    def __init__(self, root: Path) -> None:
        root.mkdir()
        root.parent.chmod(0o711)  # the hosts' accounts have their homes in it
        self.held = contextlib.ExitStack()
        self.machines = self.held.enter_context(Machines(root, ["master", *WORKERS]))
        inventory = self.machines.inventory(WORKERS, hlab_memory="4g")
        super().__init__(root / "controller-home", "-i", inventory)

    def place(self) -> Command:
        return [*self.machines.inside(CONTROLLER)]

    def close(self) -> None:
        with self.held:
            super().close()


class InDocker(Kit):
    def __init__(self, root: Path) -> None:
        self.held = contextlib.ExitStack()
        os.environ.update(
            self.held.enter_context(docker_engine.running(Cache().root / "docker-engine"))
        )
        super().__init__(root, "--docker", "--workers=3", f"--port-offset={free_offset()}")

    def close(self) -> None:
        with self.held:
            super().close()
