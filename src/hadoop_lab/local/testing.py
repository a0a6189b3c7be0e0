"""What the pytest plug-in hands to a test: a job runner, its results and a cluster."""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.submit.request import Request, command
from hadoop_lab.task.spec import TASK_COUNTERS
from hadoop_lab.task.text import from_bytes, to_bytes

Content = str | bytes | Sequence[str]
Input = Content | Path | Mapping[str, Content]


class JobFailed(AssertionError):
    """Its message is what `hlab run` printed, the job's traceback included."""


class CounterGroups(dict[str, Counter[str]]):
    """Hadoop leaves out a counter that never fired, and a group of such. Here they are 0."""

    def __missing__(self, group: str) -> Counter[str]:
        return Counter()


@dataclass(frozen=True)
class Result:
    parts: Mapping[str, bytes]  # the output's files, by name
    counters: CounterGroups  # by group and name, summed over the job's steps
    console: str

    @property
    def lines(self) -> list[str]:
        return [from_bytes(line) for part in self.parts.values() for line in part.splitlines()]

    @property
    def records(self) -> list[tuple[str, ...]]:
        """Each line's tab-separated fields."""
        return [tuple(line.split("\t")) for line in self.lines]

    def count(self, name: str) -> int:
        """One of Hadoop's task counters, such as "MAP_INPUT_RECORDS"."""
        return self.counters[TASK_COUNTERS][name]


def _write(path: Path, content: Content | Mapping[str, Content]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Mapping):
        path.mkdir()
        for name, inner in content.items():
            _write(path / name, inner)
    elif isinstance(content, bytes):
        path.write_bytes(content)
    else:
        text = content if isinstance(content, str) else "".join(f"{line}\n" for line in content)
        path.write_bytes(to_bytes(text))


def run_job(
    home: Home,
    job: str | Path,
    inputs: Sequence[Input],
    options: Sequence[object] = (),
    **settings: Any,
) -> Result:
    """Run a job as `hlab run` would. `settings` are fields of Request."""
    __tracebackhide__ = True
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as temporary:
        folder, words = Path(temporary), list(map(str, options))
        for number, content in enumerate(inputs, start=1):
            path = content if isinstance(content, Path) else folder / f"input-{number}"
            if not isinstance(content, Path):
                _write(path, content)
            words.append(f"file:{path.absolute()}")
        output, counters = folder / "output", folder / "counters.json"
        request = Request(str(job), [*words, f"file:{output}"], counters_file=str(counters))
        arguments, environment = command(request._replace(**settings), home)
        ended = subprocess.run(arguments, env=environment, stderr=subprocess.PIPE, check=False)
        console = from_bytes(ended.stderr)
        if ended.returncode:
            raise JobFailed(console)
        parts = {part.name: part.read_bytes() for part in sorted(output.glob("[!_.]*"))}
        groups = json.loads(counters.read_bytes()).items()
        return Result(parts, CounterGroups({name: Counter(it) for name, it in groups}), console)


def install(home: Home, port_offset: int, release: str | None = None) -> Home:
    """All that hlab up writes, with no daemon started."""
    from hadoop_lab.cluster import forms
    from hadoop_lab.cluster.plan.settings import Choices, Settings

    if not home.settings_file.exists():
        home.root.mkdir(0o700, parents=True, exist_ok=True)
        settings = Settings(overrides=Choices(port_offset=port_offset, hadoop=release))
        home.settings_file.write_text(settings.dumps(), "utf-8")
    forms.cluster_in(home).configure()
    return Home(home.root)


class Cluster:
    """A real HDFS and YARN."""

    def __init__(self, home: Home) -> None:
        self.home = home

    @property
    def env(self) -> dict[str, str]:
        """The environment after `eval "$(hlab env)"`."""
        own = self.home.environment() if self.home.plan_file.exists() else {}
        return {**os.environ, "HLAB_HOME": str(self.home.root), **own}

    @property
    def hdfs(self) -> Any:
        """A WebHDFS client of the `hdfs` package."""
        from hadoop_lab.cluster.node import web

        return web.webhdfs(self.home)

    def run(self, *arguments: object, check: bool = True) -> "subprocess.CompletedProcess[str]":
        """Run a command, such as `hdfs dfs -ls`, and capture its text."""
        __tracebackhide__ = True
        words = list(map(str, arguments))
        ended = subprocess.run(words, env=self.env, capture_output=True, text=True, check=False)
        if check and ended.returncode:
            raise AssertionError(f"{words} exited {ended.returncode}:\n{ended.stderr}")
        return ended

    def hlab(self, *arguments: object, check: bool = True) -> "subprocess.CompletedProcess[str]":
        # The jobs' Python can run these tests too, but has no Ansible.
        launcher = Home().hlab
        on_job_python = Path(sys.prefix) == Home().overlay
        hlab = [launcher] if on_job_python else [sys.executable, "-m", "hadoop_lab"]
        return self.run(*hlab, *arguments, check=check)
