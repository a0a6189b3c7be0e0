"""A cluster of containers: up, down and destroy."""

import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from hadoop_lab import output
from hadoop_lab.cluster.base.digests import fingerprint
from hadoop_lab.cluster.base.folders import entries
from hadoop_lab.cluster.base.locking import lock_home
from hadoop_lab.cluster.base.network import is_listening
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.forms.docker import compose, engine, host_layout, plans, readiness
from hadoop_lab.cluster.forms.interface import Cluster, Stream
from hadoop_lab.cluster.node import health, removal
from hadoop_lab.cluster.plan import decide, preflight
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.settings import Choices, Settings
from hadoop_lab.cluster.plan.topology import LOCAL_ADDRESS
from hadoop_lab.errors import LabError, MisuseError

START_SECONDS = 240


class Docker(Cluster):
    def up(self, options: Mapping[str, Any], inventory: Path | None = None) -> None:
        with lock_home(self.root):
            _up(self.home, options, inventory)

    def configure(self) -> None:
        self.up({})

    def down(self) -> bool:
        with lock_home(self.root):
            found = engine.containers(Settings.load(self.home).docker).values()
            if was_running := any(container["State"]["Running"] for container in found):
                compose.run(self.home, "stop")
        return was_running

    def destroy(self) -> None:
        with lock_home(self.root):
            if compose.file(self.home).exists():
                compose.run(self.home, "down", "--remove-orphans")
            engine.remove_volumes(Settings.load(self.home).docker)  # those of retired workers too
            removal.delete(self.home)

    def faults(self) -> list[str]:
        try:
            engine.machine()
        except LabError as fault:
            return [str(fault)]
        return []

    def scratch(self, root: Path) -> Cluster:
        return Docker(root)

    def nodes(self) -> list[str]:
        return [plans.MASTER, *plans.worker_names(Settings.load(self.home).overrides), plans.CLIENT]

    def node_of(self, daemon: str) -> str:
        return daemon.partition("@")[2] or (plans.CLIENT if daemon == "client" else plans.MASTER)

    def execute(
        self, node: str, command: Sequence[str], stdin: Stream, stdout: IO[bytes], stderr: IO[bytes]
    ) -> int:
        there = ["docker", "exec", "-i", "-w", plans.HOME, f"{self.home.plan.docker}-{node}"]
        given = stdin or subprocess.DEVNULL
        return subprocess.call([*there, *command], stdin=given, stdout=stdout, stderr=stderr)


def _up(home: Home, options: Mapping[str, Any], inventory: Path | None) -> None:
    if inventory:
        raise MisuseError("A cluster is either in Docker or on an inventory's hosts. Leave one out")
    saved = Settings.load(home)
    if not saved.docker and home.settings_file.exists():
        raise LabError(
            f"The cluster in {home.root} does not run in Docker, and its data cannot follow. "
            "Set HLAB_HOME to another folder, or first: hlab destroy"
        )
    overrides, notes = decide.with_options(saved.overrides, options)
    project = saved.docker or f"hadoop-lab-{fingerprint(str(home.root))[:6]}"
    plan = plans.plan_for(plans.CLIENT, overrides, engine.machine(), LOCAL_ADDRESS, [])
    _check(home, project, plan.page_ports)
    for note in notes:
        output.progress(note)
    image = engine.ensure_image()
    if compose.file(home).exists():
        _retire(home, project, saved.overrides, overrides)

    home.root.chmod(0o700)
    home.settings_file.touch()  # first, since it marks the folder as the kit's
    for folder in (home.tmp, home.logs, home.run, compose.file(home).parent):
        folder.mkdir(parents=True, exist_ok=True)
    replace(saved, overrides=overrides, docker=project).save(home)
    compose.file(home).write_text(compose.text(project, image, overrides, plan.page_ports))
    host_layout.write(home, project, plan)
    _start(home, project)
    home = Home(home.root)
    if not wait_until(lambda: not health.examine(home).problems, seconds=20, interval=0.2):
        raise LabError(*health.examine(home).problems, "That is through the gateway")


def _check(home: Home, project: str, ports: list[int]) -> None:
    faults = list(preflight.takeover_faults(home, entries(home.root)))
    gateway = engine.containers(project).get(plans.GATEWAY)
    own = gateway["NetworkSettings"]["Ports"] if gateway and gateway["State"]["Running"] else {}
    if taken := [str(port) for port in ports if not own.get(f"{port}/tcp") and is_listening(port)]:
        faults.append(preflight.taken_ports(taken))
    if faults:
        raise LabError(*faults)


def _retire(home: Home, project: str, before: Choices, after: Choices) -> None:
    """Blocks move while the cluster still runs as it was."""
    staying = plans.worker_names(after)
    if not (leaving := [name for name in plans.worker_names(before) if name not in staying]):
        return
    output.progress(f"Moving the blocks of {', '.join(leaving)} to the workers that stay")
    _start(home, project)
    found, ports = engine.containers(project), home.plan.transfer_ports
    networks = {name: found[name]["NetworkSettings"]["Networks"][project] for name in leaving}
    addresses = [f"{networks[name]['IPAddress']}:{ports[name]}" for name in leaving]
    retire = ["-Im", "hadoop_lab.cluster.node", plans.HOME, "retire", str(len(staying)), *addresses]
    engine.docker(
        "exec", f"{project}-{plans.MASTER}", "python", *retire, failure="The master says:"
    )


def _start(home: Home, project: str) -> None:
    running = [it["Id"] for it in engine.containers(project).values() if it["State"]["Running"]]
    compose.run(home, "up", "--detach", "--no-build", "--remove-orphans")
    for name, container in engine.containers(project).items():
        if container["Id"] in running and _health_fault(container):
            output.progress(f"Restarting {name}, which is not healthy")
            engine.docker("restart", container["Id"])
    waiting = list(engine.containers(project))

    def are_ready() -> bool:
        found = engine.containers(project)
        for container in found.values():
            _require_running(container)
        # The engine's own checks are rare, to keep an idle cluster cheap, so this asks too.
        while waiting and not (fault := _health_fault(found[waiting[0]])):
            del waiting[0]
        if waiting and fault.startswith("error: "):
            raise LabError(fault.removeprefix("error: "))
        return not waiting

    if not wait_until(are_ready, START_SECONDS, interval=1):
        raise LabError(
            f"After {START_SECONDS} s, {waiting[0]} had not started. "
            f"See why: docker logs {project}-{waiting[0]}"
        )


def _health_fault(container: Mapping[str, Any]) -> str:
    return engine.printed("exec", container["Id"], "python", "-Im", readiness.__name__)


def _require_running(container: Mapping[str, Any]) -> None:
    name, state = container["Name"].lstrip("/"), container["State"]
    if not state["Running"]:
        said = engine.printed("logs", "--tail", "20", name).rpartition("error: ")[2]
        raise LabError(f"{name} ended with code {state['ExitCode']}:\n{said}")
