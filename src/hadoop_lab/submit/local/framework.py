"""What Hadoop's JVM does for a task, done with local files."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

from hadoop_lab.submit import properties
from hadoop_lab.submit.engine import StepPlan
from hadoop_lab.submit.local.sorting import Sorter, merged
from hadoop_lab.submit.local_files import to_path
from hadoop_lab.task import compression, failure
from hadoop_lab.task.forking import Reply
from hadoop_lab.task.spec import BASENAME, Counters, JobError, Piece


def _hadoop_hash(key: bytes) -> int:
    """Text.hashCode, as HashPartitioner uses it."""
    code = 1
    for byte in memoryview(key).cast("b"):
        code = (31 * code + byte) & 0xFFFFFFFF
    return code & 0x7FFFFFFF


class LocalFramework:
    def __init__(
        self,
        plan: StepPlan,
        site: Mapping[str, str],
        shuffle: Path,
        kind: str,
        number: int,
        pieces: list[Piece],
        reply: Reply,
    ) -> None:
        self.plan, self.shuffle_folder, self.number = plan, shuffle, number
        self.pieces, self.raw_split, self._reply = pieces, b"", reply
        self.sorter = Sorter(shuffle, f"{number:06}", plan.spec.buffer_bytes)
        self._compressors: dict[str, compression.Compressor] = {}  # by file name
        task = f"local_0001_{kind}_{number:06}"
        self.conf = {
            **site,
            "mapreduce.framework.name": "local",
            "mapreduce.job.id": "job_local_0001",
            "mapreduce.job.name": plan.name,
            "mapreduce.task.id": f"task_{task}",
            "mapreduce.task.attempt.id": f"attempt_{task}_0",
            "mapreduce.task.ismap": str(kind == "m").lower(),
            "mapreduce.task.partition": str(number),
            "mapreduce.task.output.dir": plan.output,
            "mapreduce.output.fileoutputformat.outputdir": plan.output,
        }

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A full disk is no fault of the job's line that happened to emit last."""
        try:
            yield
        except OSError as fault:
            self.fail(failure.cannot_write(fault, str(self.shuffle_folder)))

    def announce(self, piece: Piece) -> None:
        """Only Java has to be told."""

    def read(self, path: str, offset: int, size: int) -> bytes:
        try:
            with open(to_path(path), "rb") as file:
                return os.pread(file.fileno(), size, offset)
        except OSError as fault:
            raise JobError(f"{fault.strerror}.") from None

    def batches(self) -> Iterator[list[bytes]]:
        with self._writing():
            yield from merged(self.shuffle_folder, self.number)

    def shuffle(self, records: list[bytes], partitions: list[int] | None) -> None:
        keys, reducers = records[::2], self.plan.reducers
        if partitions is None:
            partitions = [_hadoop_hash(key) % reducers if reducers > 1 else 0 for key in keys]
        with self._writing():
            self.sorter.add(partitions, keys, records[1::2])

    def write_block(self, part: str, block: bytes) -> None:
        conf = {**self.conf, **self.plan.spec.properties}
        name = f"{conf.get(BASENAME, 'part')}-{part}"
        is_text = self.plan.spec.output == "text"
        if is_text and properties.flag(conf, properties.COMPRESS, False):
            name += (ending := properties.output_ending(conf) or "")
            if name not in self._compressors:
                self._end_compressed_files()
                level = int(conf.get(compression.ZSTD_LEVEL, 3))
                self._compressors[name] = compression.compressor(ending, level)
            block = self._compressors[name].compress(block)
        self._append(name, block)

    def _end_compressed_files(self) -> None:
        while self._compressors:
            name, compressor = self._compressors.popitem()
            self._append(name, compressor.flush())

    def _append(self, name: str, block: bytes) -> None:
        with self._writing(), open(to_path(self.plan.output) / name, "ab") as file:
            file.write(block)

    def write_records(self, records: list[bytes]) -> None:
        raise JobError("A Java output format needs Java. Leave out --local.")

    def report(self, progress: float, status: str, counters: Counters) -> None:
        """Nothing times out here."""

    def finish(self) -> None:
        self._end_compressed_files()
        with self._writing():
            self.sorter.spill()

    def fail(self, explanation: str) -> NoReturn:
        with suppress(OSError, ValueError):
            sys.stdout.flush()
        self._reply(explanation)
