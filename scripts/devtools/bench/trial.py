"""One contender's turn: its inputs, the clock, and what it wrote."""

import itertools
import time
import zlib
from collections.abc import Callable
from pathlib import Path

import psutil

from devtools.bench.contender import Command, Contender
from devtools.bench.inputs import Inputs
from hadoop_lab.cluster.base.waiting import wait_until

IDLE_PERCENT = 10


class Trial:
    def __init__(self, cluster: Contender, inputs: Inputs, outputs: dict[str, set[str]]) -> None:
        self.cluster, self.inputs, self.outputs = cluster, inputs, outputs
        self.numbers = itertools.count()
        self.in_hdfs: set[str] = set()

    def dfs(self, *arguments: str | Path) -> None:
        self.cluster.run(["hdfs", "dfs", *arguments])

    def uploaded(self, name: str) -> str:
        if name not in self.in_hdfs:
            self.dfs("-put", self.inputs.get(name), f"/in-{name}")
            self.in_hdfs.add(name)
        return f"/in-{name}"

    def new_path(self) -> str:
        return f"/out-{next(self.numbers)}"

    def seconds(self, work: Callable[[], object]) -> float:
        """Time work on a machine that has come to rest."""
        quiet = (psutil.cpu_percent(interval=0.5) < IDLE_PERCENT for _ in itertools.count())
        # Twice running, since JVMs that warm one after another leave gaps.
        wait_until(lambda: next(quiet) and next(quiet), seconds=60, interval=0)
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    def seconds_for(self, *commands: Command) -> float:
        return self.seconds(lambda: [self.cluster.run(command) for command in commands])

    def check_output(self, answer: str, folder: str) -> None:
        copy = self.inputs.folder / "output"
        self.dfs("-getmerge", folder, copy)
        self.note_records(answer, [copy])
        copy.unlink()

    def note_records(self, answer: str, files: list[Path]) -> None:
        """A checksum that ignores record order. All jobs with one answer must agree."""
        records = total = 0
        for file in files:
            with file.open("rb") as lines:
                for line in lines:
                    records, total = records + 1, total + zlib.crc32(line)
        self.outputs.setdefault(answer, set()).add(f"{records} records, checksum {total:x}")

    def jar(self, pattern: str) -> Path:
        (jar,) = self.cluster.hadoop.glob(f"share/hadoop/**/{pattern}-*.jar")
        return jar
