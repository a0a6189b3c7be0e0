"""Streaming's steps on plain text, with no JVM. Any other goes to Hadoop's own classes."""

import codecs
import random
import re
import shlex
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from hadoop_lab import file_uris
from hadoop_lab.check.orders import MB, Counters, Order, add_counts
from hadoop_lab.submit import local_files
from hadoop_lab.submit.engine import File
from hadoop_lab.submit.properties import MAX_SIZE, REDUCES, with_current_names
from hadoop_lab.task import compression, streaming
from hadoop_lab.task.spec import TASK_COUNTERS

assert sys.platform == "linux"

from hadoop_lab.check.node import java_jobs, scripts  # noqa: E402

MOST_BYTES = 32 * MB  # as the shuffle is in memory
_HADOOPS = re.compile(r"(mapreduce|mapred|stream|map|reduce|num|io|textinputformat)\.")
_HANDLED = (MAX_SIZE, REDUCES, "mapreduce.job.name", "mapreduce.job.maps")
_SORTED_VALUES = {
    "stream.num.map.output.key.fields": "2",
    "mapreduce.partition.keypartitioner.options": "-k1,1",
}
_BY_FIELDS = "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"

Record = tuple[bytes, bytes]


class Step(NamedTuple):
    commands: Mapping[str, Sequence[str]]  # by role
    properties: Mapping[str, str]
    sorts_values: bool = False
    classes: Mapping[str, str] = {}  # by Streaming's option, such as -partitioner


def run(order: Order, output: Path) -> Counters:
    steps = [
        Step({role: [script, *order.options] for role, script in step.items()}, order.properties)
        for step in order.steps
    ]
    return run_steps(order, Path(order.job), steps, output)


def run_steps(order: Order, folder: Path, steps: list[Step], output: Path) -> Counters:
    counters: Counters = {}
    inputs = order.inputs
    for number, step in enumerate(steps, 1):
        target = output if number == len(steps) else output.with_name(f"step-{number}")
        reducers = {} if order.reducers is None else {REDUCES: str(order.reducers)}
        step = step._replace(properties=reducers | with_current_names(step.properties))
        files = [file for path in inputs for file in local_files.find(path, False, 1).files]
        if _is_plain(step, files):
            _Simulation(order, folder, step, counters).run(files, target)
        else:
            _run_in_hadoop(order, folder, step, files, target, counters)
        inputs = [str(target)]
    return counters


def _is_plain(step: Step, files: list[File]) -> bool:
    return not (
        step.classes
        or any(_HADOOPS.match(name) and name not in _HANDLED for name in step.properties)
        or any(compression.is_compressed(file.name) for file in files)
        or sum(file.size for file in files) > MOST_BYTES
    )


def _run_in_hadoop(
    order: Order, folder: Path, step: Step, files: list[File], output: Path, counters: Counters
) -> None:
    classes = {"-partitioner": _BY_FIELDS} if step.sorts_values else {}
    words = [word for option in (classes | dict(step.classes)).items() for word in option]
    for role, command in ({"mapper": ["cat"]} | dict(step.commands)).items():
        launcher = [sys.executable, "-P", "-m", streaming.__name__, role]
        words += [f"-{role}", shlex.join([*launcher, *command])]
    for file in files:
        words += ["-input", re.sub(r"([,{}*?\[\]\\])", r"\\\1", file_uris.plain(file.path))]
    properties = (_SORTED_VALUES if step.sorts_values else {}) | dict(step.properties)
    main = ["org.apache.hadoop.streaming.HadoopStreaming", *words, "-output", str(output)]
    java_jobs.run_main(order._replace(properties=properties), folder, main, counters)


class _Simulation:
    def __init__(self, order: Order, folder: Path, step: Step, counters: Counters) -> None:
        self.order, self.folder, self.step, self.counters = order, folder, step, counters
        self.reducers = int(step.properties.get(REDUCES, 1))
        self.own: Counter[str] = Counter()

    def run(self, files: list[File], output: Path) -> None:
        output.mkdir()
        partitions: list[list[Record]] = [[] for _ in range(self.reducers)]
        for number, (name, lines) in enumerate(self._splits(files)):
            place = {"mapreduce.map.input.file": name, "map.input.file": name}
            records = self._pipe("mapper", lines, number, place)
            self.own.update(MAP_INPUT_RECORDS=len(lines), MAP_OUTPUT_RECORDS=len(records))
            if not self.reducers:
                _write(output / f"part-{number:05}", records)
            for partition, own in zip(partitions, self._partitioned(records), strict=True):
                partition += self._combined(own, number)
        for number, records in enumerate(partitions):
            written = self._pipe("reducer", self._sorted(records), number, {})
            # Hadoop starts a reducer that has no input, and drops what it prints.
            _write(output / f"part-{number:05}", written := written if records else [])
            self.own.update(
                REDUCE_INPUT_GROUPS=len({key for key, _ in records}),
                REDUCE_INPUT_RECORDS=len(records),
                REDUCE_OUTPUT_RECORDS=len(written),
            )
        add_counts(self.counters, ((TASK_COUNTERS, *it) for it in self.own.items()))

    def _splits(self, files: list[File]) -> Iterator[tuple[str, list[bytes]]]:
        most = int(self.step.properties.get(MAX_SIZE, MOST_BYTES))
        for file in files:
            content = local_files.to_path(file.path).read_bytes().removeprefix(codecs.BOM_UTF8)
            splits: dict[int, list[bytes]] = {0: []}
            offset = 0
            for line in content.splitlines():
                splits.setdefault(offset // most, []).append(line)
                offset += len(line) + 1
            yield from ((file.path, lines) for lines in splits.values())

    def _partitioned(self, records: list[Record]) -> list[list[Record]]:
        if self.reducers < 2:
            return [records] * self.reducers
        partitions: list[list[Record]] = [[] for _ in range(self.reducers)]
        start = int(not self.step.sorts_values)  # KeyFieldBasedPartitioner's hash, or Text's
        for record in records:
            signed = memoryview(record[0]).cast("b")
            code = reduce(lambda code, byte: (31 * code + byte) & 0x7FFFFFFF, signed, start)
            partitions[code % self.reducers].append(record)
        return partitions

    def _combined(self, records: list[Record], number: int) -> list[Record]:
        def combine(given: list[Record]) -> list[Record]:
            combined = self._pipe("combiner", self._sorted(given), number, {}) if given else []
            self.own.update(COMBINE_INPUT_RECORDS=len(given), COMBINE_OUTPUT_RECORDS=len(combined))
            return combined

        if "combiner" not in self.step.commands or not self.order.combines:
            return records
        if self.order.combines > 1:  # on a third of each key's values, on the rest, and on both
            totals, seen = Counter(key for key, _ in records), Counter[bytes]()
            parts: tuple[list[Record], list[Record]] = ([], [])
            for record in records:
                parts[seen[record[0]] * 3 >= totals[record[0]]].append(record)
                seen[record[0]] += 1
            records = combine(parts[0]) + combine(parts[1])
        return combine(records)

    def _sorted(self, records: list[Record]) -> list[bytes]:
        if self.order.value_order == "reversed":
            records = records[::-1]
        elif self.order.value_order:
            records = random.Random(1).sample(records, len(records))
        ordered = sorted(records, key=lambda it: it if self.step.sorts_values else it[:1])
        return list(map(b"\t".join, ordered))

    def _pipe(
        self, role: str, lines: list[bytes], number: int, more: Mapping[str, str]
    ) -> list[Record]:
        if command := self.step.commands.get(role):
            kind = "r" if role == "reducer" else "m"
            conf = {
                REDUCES: str(self.reducers),
                "mapreduce.task.id": f"task_local_0001_{kind}_{number:06}",
                "mapreduce.task.partition": str(number),
                "mapreduce.task.ismap": str(kind == "m").lower(),
                **self.step.properties,
                **more,
            }
            variables = {re.sub(r"[^0-9A-Za-z]", "_", name): text for name, text in conf.items()}
            given = b"".join(line + b"\n" for line in lines)
            ended = scripts.run(role, self.folder, command, given, variables)
            add_counts(self.counters, (it for it in ended.counts if it[0] != TASK_COUNTERS))
            lines = ended.written.splitlines()
        return [line.partition(b"\t")[::2] for line in lines]


def _write(part: Path, records: list[Record]) -> None:
    part.write_bytes(b"".join(b"%b\t%b\n" % record for record in records))
