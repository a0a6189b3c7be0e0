"""A cluster of each form, made as its users make one."""

import contextlib
import os
import shlex
import tempfile
from pathlib import Path

import pytest

from devtools import docker_engine, release
from devtools.machines import CONTROLLER, Machines
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.install import bundle
from tests.support import Lab, lacks

NAMES = ["one-machine", "ssh", "docker"]


class Controller(Lab):
    """The machine from which SSH hosts are provisioned and used."""

    def __init__(self, machines):
        super().__init__(machines.folder / "controller-home")
        self.machines = machines

    def command(self, *arguments):
        # Entering its mounts would leave the working folder.
        enter = f'exec {shlex.join(self.machines.inside(CONTROLLER))} env -C "$(pwd)" "$@"'
        return ["sh", "-c", enter, "sh", *arguments]

    def playbook(self, *arguments, **options):
        return Lab(self.root).run(*self.machines.playbook(*arguments), **options)


@contextlib.contextmanager
def ssh_machines(names):
    if os.geteuid() or not os.path.exists("/usr/sbin/sshd"):
        lacks("root and sshd")
    bundle.ensure(
        Cache(release=release.CHOSEN)
    )  # the machines have no route to the package mirrors
    with (
        tempfile.TemporaryDirectory(prefix="hlab-hosts-") as folder,
        Machines(Path(folder), names) as made,
    ):
        yield made


@contextlib.contextmanager
def docker():
    """Points this process, and so its commands, at an engine."""
    if not docker_engine.is_possible():
        lacks(docker_engine.NEEDS)
    folder = Cache().root / "docker-engine"
    with docker_engine.running(folder) as variables, pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        yield


def cluster(name):
    """A cluster of one worker, whose `resize` takes a number of workers."""
    if name == "ssh":
        with ssh_machines(["master", "worker1", "worker2"]) as machines:

            def hosts(workers):
                names = ["worker1", "worker2"][:workers]
                return ["-i", machines.inventory(names, hlab_memory="3g")]

            yield from _running(Controller(machines), hosts)
        return
    options = ["--port-offset", free_offset(), "--memory", "6g"]
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        made = Lab(f"{folder}/home")
        if name == "one-machine":
            yield from _running(made, lambda workers: [*options, "--workers", workers])
            return
        with docker():
            yield from _running(made, lambda workers: [*options, "--docker", "--workers", workers])


def _running(made, options_for):
    made.resize = lambda workers: made.hlab("up", *options_for(workers))
    try:
        made.resize(1)
        yield made
    finally:
        made.hlab("destroy", "--yes")
