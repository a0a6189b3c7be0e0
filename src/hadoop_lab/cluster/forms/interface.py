"""What every form of cluster can do. A form supplies the abstract methods; the rest follows."""

import contextlib
import functools
import os
import tarfile
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any, Literal, TypeVar

from hadoop_lab import output
from hadoop_lab.cluster.base.folders import PLAN_FILE, RESTORE_CUT_SHORT, SETTINGS_FILE, text_of
from hadoop_lab.cluster.base.locking import lock_home
from hadoop_lab.cluster.node import health, steps
from hadoop_lab.cluster.node.daemons import STOPPED_LAST
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import kind_of
from hadoop_lab.cluster.plan.settings import Settings
from hadoop_lab.errors import LabError

Stream = IO[bytes] | None
Result = TypeVar("Result")

PYTHON = ("python/bin/python", "-Im")  # on a node, before one of the kit's modules
_COPYING = "hadoop_lab.cluster.node.copying"
# It ends with its input, since neither SSH nor Docker passes a signal on.
_FOLLOW = 'tail -F "$@" & cat > /dev/null; kill $!'


class Cluster(ABC):
    """A node has a name, and its paths start at its HLAB_HOME. A daemon is named as in status."""

    def __init__(self, root: Path) -> None:
        self.root = root

    @property
    def home(self) -> Home:
        return _home(self.root, text_of(self.root / PLAN_FILE))

    @property
    def settings(self) -> Settings:
        return _settings(self.root, text_of(self.root / SETTINGS_FILE))

    @abstractmethod
    def up(self, options: Mapping[str, Any], inventory: Path | None = None) -> None:
        """Return once the cluster is usable. The options are hlab up's."""

    @abstractmethod
    def configure(self) -> None:
        """Bring every node's files in line with the settings, starting and retiring no daemon."""

    @abstractmethod
    def down(self) -> bool:
        """Stop the cluster, and tell whether it may have been running."""

    @abstractmethod
    def destroy(self) -> None: ...

    @abstractmethod
    def scratch(self, root: Path) -> "Cluster":
        """Another cluster, in a form that runs on this machine."""

    @abstractmethod
    def nodes(self) -> list[str]:
        """The masters, the workers and the client, in that order and once each."""

    @abstractmethod
    def node_of(self, daemon: str) -> str:
        """Where a daemon runs; also "client" and "supervisor", which have logs."""

    @abstractmethod
    def execute(
        self, node: str, command: Sequence[str], stdin: Stream, stdout: IO[bytes], stderr: IO[bytes]
    ) -> int:
        """Run a command in a node's HLAB_HOME. The streams are real files or pipes."""

    def preflight(self) -> None:  # noqa: B027
        """Refuse as `up` would, as far as that can be seen quickly and with no change."""

    def is_here(self, node: str) -> bool:
        """Whether the node's HLAB_HOME is this very folder."""
        return False

    def share_packages(self) -> None:  # noqa: B027
        """Give every node what hlab pip has changed, unless they share the client's packages."""

    def daemon_states(self) -> dict[str, dict[str, Any]]:
        return health.daemon_states(self.home)

    def daemons(self) -> list[str]:
        """Those that can be started and stopped from here."""
        return list(self.home.plan.pages)

    def start(
        self,
        daemons: Collection[str] = (),
        awaited: Collection[str] | None = (),
        *,
        is_restored: bool = False,
    ) -> list[str]:
        """Start some daemons and await some kinds of daemon, by default all. Says what changed."""
        self._prepare_to_start()
        if self.home.restore_journal.exists() and not is_restored:
            raise LabError(RESTORE_CUT_SHORT)
        step = "start_restored" if is_restored else "start"
        with lock_home(self.root):
            master, *others = self.nodes()
            quorum = [it for it in daemons or self.daemons() if kind_of(it) in STOPPED_LAST]
            changes = self._step_where(quorum, self.nodes(), step) if quorum and others else []
            changes += self._step_where(daemons, [master], step)
            changes += self._step_where(daemons, others, step)
            for line in changes if not daemons else ():
                output.progress(line)
            if awaited is not None:
                self.each(lambda node: self.step(node, "await_usable", *awaited))
        return changes

    def stop(self, daemons: Collection[str] = ()) -> None:
        """Stop some daemons, or every process. Unlike after `down`, nodes still take commands."""
        with lock_home(self.root):
            masters = self.masters()
            others = [node for node in self.nodes() if node not in masters]
            self._step_where(daemons, others, "stop")  # they hand their logs in to the masters
            self._step_where(daemons, masters, "stop")

    def masters(self) -> list[str]:
        members = self.home.plan.members.values() if self.home.plan_file.exists() else ()
        second = {it["node"] for it in members if it["id"]}
        return [it for it in self.nodes() if it == self.nodes()[0] or it in second]

    def stop_whole(self) -> None:
        """Stop, with the whole name space in the first NameNode's folder. Under high availability
        the next start makes the rest again from that."""
        with lock_home(self.root):
            self.stop()
            if journal := [it for it in self.daemons() if kind_of(it) == "journalnode"]:
                try:
                    self._step_where(journal, self.nodes(), "start")
                    self.step(self.nodes()[0], "leave_ha")
                except LabError:
                    self.stop()
                    raise
                self.each(lambda node: self.step(node, "forget_ha"))

    def step(self, node: str, name: str, *arguments: str) -> list[str]:
        """One of node.steps, and its lines about what changed."""
        if self.is_here(node):
            return steps.run(self.home, name, arguments)[1:]  # which saves starting Python
        said = self.run(node, [*PYTHON, "hadoop_lab.cluster.node", ".", name, *arguments])
        return said.decode().splitlines()[1:]

    def each(
        self, action: Callable[[str], Result], nodes: Iterable[str] | None = None
    ) -> list[Result]:
        """On several nodes side by side."""
        if len(chosen := list(self.nodes() if nodes is None else nodes)) < 2:
            return list(map(action, chosen))
        with ThreadPoolExecutor(32) as pool:
            return list(pool.map(action, chosen))

    def run(self, node: str, command: Sequence[str], content: bytes = b"") -> bytes:
        """What a command prints, given some input. If it fails, its own words are the error."""
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
            given.write(content)
            given.seek(0)
            self._run(node, command, given, printed)
            printed.seek(0)
            return printed.read()

    @contextlib.contextmanager
    def copy_from(self, node: str, folder: str, name: str) -> Iterator[tarfile.TarFile]:
        """A file or folder in a node's folder, as a stream of members."""
        with self._piped(node, [*PYTHON, _COPYING, "send", folder, name], "rb") as pipe:
            with tarfile.open(fileobj=pipe, mode="r|", bufsize=1 << 20) as archive:
                yield archive
            pipe.read()

    @contextlib.contextmanager
    def copy_to(self, node: str, folder: str) -> Iterator[tarfile.TarFile]:
        """The members that are added go into a node's folder."""
        with (
            self._piped(node, [*PYTHON, _COPYING, "receive", folder], "wb") as pipe,
            tarfile.open(fileobj=pipe, mode="w|", bufsize=1 << 20) as archive,
        ):
            yield archive

    def log(self, daemon: str, lines: int | None, follow: bool) -> Iterator[bytes]:
        """A daemon's log, or its last lines; and with `follow`, what it writes from then on."""
        tail = ["-n", "+1" if lines is None else str(lines), f"logs/{on_its_node(daemon)}.log"]
        command = ["sh", "-c", _FOLLOW, "sh", *tail] if follow else ["tail", *tail]
        with self._piped(self.node_of(daemon), command, "rb") as pipe:
            yield from pipe

    def _prepare_to_start(self) -> None:  # noqa: B027
        """For a form whose nodes must themselves be started."""

    def _step_where(self, daemons: Collection[str], nodes: Iterable[str], step: str) -> list[str]:
        def names(node: str) -> list[str]:
            return [on_its_node(name) for name in daemons if self.node_of(name) == node]

        chosen = [node for node in nodes if not daemons or names(node)]
        said = self.each(lambda node: self.step(node, step, *names(node)), chosen)
        return [
            line + f" on {node}" * (len(self.nodes()) > 1)
            for node, lines in zip(chosen, said, strict=True)
            for line in lines
        ]

    def _run(self, node: str, command: Sequence[str], stdin: Stream, stdout: IO[bytes]) -> None:
        with tempfile.TemporaryFile() as errors:
            if code := self.execute(node, command, stdin, stdout, errors):
                errors.seek(0)
                said = errors.read()[-4000:].decode(errors="replace").strip()
                place = f"{node}: " * (len(self.nodes()) > 1)
                raise LabError(place + (said or f"{command[0]} ended with code {code}"))

    @contextlib.contextmanager
    def _piped(
        self, node: str, command: Sequence[str], mode: Literal["rb", "wb"]
    ) -> Iterator[IO[bytes]]:
        """The command's output or its input. Its failure comes first, as the cause of any other."""

        def run() -> None:
            with its_input, its_output:
                self._run(node, command, its_input, its_output)

        (its_input, to_it), (from_it, its_output) = _pipe(), _pipe()
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(run)
            try:
                with from_it, to_it:
                    yield from_it if mode == "rb" else to_it
            except (BrokenPipeError, tarfile.TarError):
                running.result()
                raise
            running.result()


def on_its_node(daemon: str) -> str:
    return daemon.partition("@")[0]


# Playbooks rewrite these files while a command runs, so each is parsed once for each content.
_home = functools.lru_cache(1)(lambda root, content: Home(root))
_settings = functools.lru_cache(1)(lambda root, content: Settings.load(Home(root)))


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return open(reading, "rb"), open(writing, "wb")
