"""One contender's turn: its inputs, the clock, and what it wrote."""

import getpass
import itertools
import time
import zlib
from collections.abc import Callable
from pathlib import Path

import hdfs
import psutil

from devtools.bench.contender import Command, Contender
from devtools.bench.inputs import Inputs
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import web

IDLE_PERCENT = 10


class Trial:
    def __init__(self, cluster: Contender, inputs: Inputs, outputs: dict[str, set[str]]) -> None:
        self.cluster, self.inputs, self.outputs = cluster, inputs, outputs
        self.hdfs = hdfs.InsecureClient(
            "http://localhost:50070", getpass.getuser(), session=web.session()
        )
        self.numbers = itertools.count()

    def uploaded(self, name: str) -> str:
        if not self.hdfs.status(f"/in/{name}", strict=False):
            self.hdfs.makedirs("/in")
            self.cluster.run(["hdfs", "dfs", "-put", self.inputs.get(name), f"/in/{name}"])
        return f"/in/{name}"

    def new_path(self) -> str:
        return f"/out-{next(self.numbers)}"

    def seconds(self, work: Callable[[], object]) -> float:
        """Time work on a machine that has come to rest."""
        wait_until(lambda: psutil.cpu_percent(interval=0.5) < IDLE_PERCENT, seconds=15, interval=0)
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    def seconds_for(self, *commands: Command) -> float:
        return self.seconds(lambda: [self.cluster.run(command) for command in commands])

    def check_output(self, input_name: str, folder: str) -> None:
        """Note a checksum that ignores record order; all jobs on one input must agree."""
        records = total = 0
        for name in self.hdfs.list(folder):
            if name.startswith("part-"):
                with self.hdfs.read(f"{folder}/{name}", chunk_size=1 << 20) as chunks:
                    rest = b""
                    for chunk in chunks:
                        *lines, rest = (rest + chunk).split(b"\n")
                        records += len(lines)
                        total += sum(map(zlib.crc32, lines))
        self.outputs.setdefault(input_name, set()).add(f"{records} records, checksum {total:x}")
        self.hdfs.delete(folder, recursive=True)

    def jar(self, pattern: str) -> Path:
        (jar,) = self.cluster.hadoop.glob(f"share/hadoop/**/{pattern}-*.jar")
        return jar
