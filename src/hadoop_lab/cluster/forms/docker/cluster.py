"""A cluster of containers. They only wait, as machines do, for hlab to start daemons in them."""

import collections
import io
import json
import os
import tarfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from hadoop_lab import output
from hadoop_lab.cluster.base.digests import fingerprint
from hadoop_lab.cluster.base.locking import lock_home
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.forms.docker import (
    CLIENT,
    GATEWAY,
    HOME,
    MASTER,
    SECOND_MASTER,
    checks,
    compose,
    conf_files,
    host_layout,
    hosts_file,
    image,
    pageless,
    plans,
    provision,
    relay,
)
from hadoop_lab.cluster.forms.docker.engine import Engine, Write
from hadoop_lab.cluster.forms.interface import PYTHON, Cluster, Stream, on_its_node
from hadoop_lab.cluster.node import add_on_files, files, health, removal
from hadoop_lab.cluster.plan import seats, upgrades
from hadoop_lab.cluster.plan.node_plan import NodePlan
from hadoop_lab.errors import LabError, MisuseError

GATEWAY_SECONDS = 20
BROKEN_PIPE = 141


class Docker(Cluster):
    _is_configured = False

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.settings.docker or f"hadoop-lab-{fingerprint(str(self.root))[:6]}")

    def up(self, options: Mapping[str, Any], inventory: Path | None = None) -> None:
        if inventory:
            raise MisuseError("A cluster is in Docker or on an inventory's hosts. Leave one out")
        with lock_home(self.root):
            checked = checks.check(self.home, self.engine, options)
            if upgrades.may_matter(last := self.home.last_plan(), checked.plan):
                stored = self._name_space()
                upgrades.require_possible(stored, last, checked.plan, bool(options.get("yes")))
            former = last.workers if last else 1
            staying = checked.choices.workers or 1
            retired = self._retire(former, staying) if staying < former else []
            if seats.have_changed(last, checked.plan):
                self._apply(checks.check(self.home, self.engine, {"ha": True})._replace(notes=[]))
                self.stop_whole()
                retired.append(SECOND_MASTER)
            self._apply(checked)
            self._remove_volumes({f"{self.engine.project}_{name}" for name in retired})
            self.start()
            if not wait_until(lambda: not health.examine(self.home).problems, GATEWAY_SECONDS, 0.2):
                raise LabError(*health.examine(self.home).problems, "That is through the gateway")

    def configure(self) -> None:
        with lock_home(self.root):
            self._apply(checks.check(self.home, self.engine, {}))

    def _prepare_to_start(self) -> None:
        if not self._is_configured:  # the containers may be stopped, or lack the user's edits
            self.configure()

    def step(self, node: str, name: str, *arguments: str) -> list[str]:
        is_stopped = name == "stop" and node not in self.engine.running()
        return [] if is_stopped else super().step(node, name, *arguments)

    def down(self) -> bool:
        with lock_home(self.root):
            self._is_configured = False
            if was_running := bool(self.engine.running()):
                compose.run(self.home, "stop")
            relay.stop(self.home)
        return was_running

    def destroy(self) -> None:
        with lock_home(self.root):
            volumes = self.engine.volumes()
            if compose.file(self.home).exists():
                compose.run(self.home, "down", "--remove-orphans", "--timeout=0")
            relay.stop(self.home)
            self._remove_volumes(volumes)
            removal.delete(self.home)

    def preflight(self) -> None:
        checks.check(self.home, self.engine, {})

    def scratch(self, root: Path) -> Cluster:
        return Docker(root)

    def nodes(self) -> list[str]:
        choices = self.settings.overrides
        return [*plans.master_names(choices), *plans.worker_names(choices), CLIENT]

    def daemon_states(self) -> dict[str, dict[str, Any]]:
        states, unseen = super().daemon_states(), pageless.names(self.home)
        if unseen and CLIENT in self.engine.running():
            states |= json.loads(self.run(CLIENT, [*PYTHON, pageless.__name__]))
        stopped = {"state": "stopped", "pid": None}
        return {name: states.get(name, dict(stopped)) for name in self.home.plan.pages}

    def node_of(self, daemon: str) -> str:
        if member := self.home.plan.members.get(daemon):
            return member["node"]
        return daemon.partition("@")[2] or (CLIENT if daemon == "client" else MASTER)

    def execute(
        self, node: str, command: Sequence[str], stdin: Stream, stdout: IO[bytes], stderr: IO[bytes]
    ) -> int:
        # A descriptor of its own, as the caller closes `stdin` while this may still be reading.
        with open(os.devnull, "rb") as nothing:
            source = io.FileIO(os.dup((stdin or nothing).fileno()))

        def feed(write: Write) -> None:
            with source:
                while content := source.read(1 << 18):
                    write(content)

        try:
            return self.engine.execute(node, command, feed, _flushing(stdout), _flushing(stderr))
        except BrokenPipeError:
            return BROKEN_PIPE
        except LabError:
            source.close()
            raise

    def log(self, daemon: str, lines: int | None, follow: bool) -> Iterator[bytes]:
        if (node := self.node_of(daemon)) in self.engine.running():
            yield from super().log(daemon, lines, follow)
            return
        with self.engine.api() as api:  # a stopped container's files can still be copied
            path = f"{HOME}/logs/{on_its_node(daemon)}.log"
            packed = io.BytesIO(b"".join(api.get_archive(self.engine.name(node), path)[0]))
        with tarfile.open(fileobj=packed) as archive:
            yield from collections.deque(archive.extractfile(archive.getmembers()[0]) or (), lines)

    def _apply(self, checked: checks.Checked) -> None:
        home, project = self.home, self.engine.project
        for note in checked.notes:
            output.progress(note)
        name = image.ensure(self.engine, checked.choices.switched_on, checked.choices.hadoop)
        home.root.chmod(0o700)
        home.settings_file.touch()  # first, since it marks the folder as the kit's
        for folder in (home.tmp, home.logs, home.run, home.conf):
            folder.mkdir(parents=True, exist_ok=True)
        former = last.add_ons if (last := home.last_plan()) else ()
        replace(self.settings, overrides=checked.choices, docker=project).save(home)
        files.reconcile(add_on_files.leftovers(home, former, checked.choices.switched_on))
        compose.up(home, project, name, self.nodes()[1:-1], checked.published)
        self._provision(checked)
        self._is_configured = True

    def _provision(self, checked: checks.Checked) -> None:
        home, project, running = self.home, self.engine.project, self.engine.running()
        if ended := [node for node in (*self.nodes(), GATEWAY) if node not in running]:
            raise LabError(f"{ended[0]} ended. See why: docker logs {self.engine.name(ended[0])}")
        networks = {name: it["NetworkSettings"]["Networks"] for name, it in running.items()}
        addresses = {name: it[project]["IPAddress"] for name, it in networks.items()}
        members = {it["node"]: addresses[it["node"]] for it in checked.plan.members.values()}
        if members or ((last := home.last_plan()) and last.members):
            self.each(lambda node: hosts_file.write(self.engine, node, members), self.nodes())
        orders: dict[str, object] = {
            "choices": asdict(checked.choices),
            "users_files": conf_files.read(home),
            "addresses": addresses,
        }
        passed = None
        if relay.is_possible():
            (port,) = checked.published
            passed = relay.ensure(home, project, checked.pages, port, running[GATEWAY]["Id"])

        def answer_of(node: str) -> bytes:
            its_own = orders | {"relay": passed if node == GATEWAY else None}
            return self.run(node, [*PYTHON, provision.__name__, node], json.dumps(its_own).encode())

        saved, texts = json.loads(self.each(answer_of, [GATEWAY, *self.nodes()])[-1])
        if not (plan := NodePlan.parse(saved)):
            raise LabError("The image is of another release of hadoop-lab. Unset HLAB_IMAGE")
        host_layout.write(home, project, plan, texts)
        host_layout.copy_jars(self)

    def _name_space(self) -> Any:
        """It is in a volume, so the containers must run."""
        self.configure()
        return json.loads(self.step(MASTER, "name_space")[0])

    def _retire(self, former: int, staying: int) -> list[str]:
        """Blocks move while the cluster still runs as it was. Returns the workers that leave."""
        self._apply(checks.check(self.home, self.engine, {"workers": former})._replace(notes=[]))
        self.start()
        leaving = plans.worker_names(self.settings.overrides)[staying:]
        addresses = [self.home.plan.datanodes[name] for name in leaving]
        output.progress(f"Moving the blocks of {', '.join(leaving)} to the workers that stay")
        self.each(lambda node: self.step(node, "retire", str(staying), *addresses), self.masters())
        self.each(lambda node: self.step(node, "stop"), leaving)
        return leaving

    def _remove_volumes(self, names: Collection[str]) -> None:
        with self.engine.api() as api:
            for name in names:
                api.remove_volume(name)


def _flushing(stream: IO[bytes]) -> Write:
    def write(content: bytes) -> None:
        stream.write(content)
        stream.flush()

    return write
