"""What Hadoop's JVM does for a task, done with local files."""

import os
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from hadoop_lab.local.sorting import Sorter, merged
from hadoop_lab.submit.engine import Outcome, Plan
from hadoop_lab.submit.local_files import to_path
from hadoop_lab.task.spec import Counters, JobError


def _hadoop_hash(key: bytes) -> int:
    """Text.hashCode, as HashPartitioner uses it."""
    code = 1
    for byte in memoryview(key).cast("b"):
        code = (31 * code + byte) & 0xFFFFFFFF
    return code & 0x7FFFFFFF


class LocalHost:
    def __init__(
        self, plan: Plan, conf: dict[str, str], shuffle: Path, kind: str, number: int
    ) -> None:
        assert plan.splits is not None
        self.plan, self.shuffle_folder, self.kind, self.number = plan, shuffle, kind, number
        self.site = conf
        self.pieces = plan.splits[number] if kind == "m" else []
        self.raw_split = b""
        self.result_file = shuffle / "result"
        self.sorter = Sorter(shuffle, f"{number:06}", plan.spec.buffer_bytes)

    @property
    def conf(self) -> dict[str, str]:
        task = f"local_0001_{self.kind}_{self.number:06}"
        return {
            **self.site,
            "mapreduce.framework.name": "local",
            "mapreduce.job.id": "job_local_0001",
            "mapreduce.job.maps": str(len(self.plan.splits or ())),
            "mapreduce.job.reduces": str(self.plan.reducers),
            "mapreduce.task.id": f"task_{task}",
            "mapreduce.task.attempt.id": f"attempt_{task}_0",
            "mapreduce.task.ismap": str(self.kind == "m").lower(),
            "mapreduce.task.partition": str(self.number),
            "mapreduce.task.output.dir": self.plan.output,
            "mapreduce.output.fileoutputformat.outputdir": self.plan.output,
        }

    def read(self, path: str, offset: int, size: int) -> bytes:
        try:
            with open(to_path(path), "rb") as file:
                return os.pread(file.fileno(), size, offset)
        except OSError as fault:
            raise JobError(f"{fault.strerror}.") from None

    def batches(self) -> Iterator[list[bytes]]:
        return merged(self.shuffle_folder, self.number)

    def shuffle(self, records: list[bytes], partitions: list[int] | None) -> None:
        keys, reducers = records[::2], self.plan.reducers
        if partitions is None:
            partitions = [_hadoop_hash(key) % reducers if reducers > 1 else 0 for key in keys]
        self.sorter.add(partitions, keys, records[1::2])

    def write_block(self, block: bytes) -> None:
        name = self.plan.spec.properties.get("mapreduce.output.basename", "part")
        with open(to_path(self.plan.output) / f"{name}-{self.kind}-{self.number:05}", "ab") as file:
            file.write(block)

    def write_records(self, records: list[bytes]) -> None:
        raise JobError("A Java output format needs Java. Leave out --local.")

    def report(self, progress: float, status: str, counters: Counters) -> None:
        """Nothing times out here."""

    def finish(self, counters: Counters, notes: list[str]) -> None:
        try:
            self.sorter.spill()
        except OSError as fault:
            self.fail(f"Sorting the mapper's output failed: {fault}")
        self.result_file.write_bytes(pickle.dumps(Outcome(counters, notes)))

    def fail(self, explanation: str) -> NoReturn:
        try:
            sys.stdout.flush()
            self.result_file.write_bytes(pickle.dumps(explanation))
        finally:
            os._exit(1)
