"""From a mapper's `emit`, through its combiner and partitioner, to Hadoop's sort."""

from collections.abc import Iterable, Iterator
from typing import Any

from hadoop_lab.task import partitioning
from hadoop_lab.task.compiled.packing import Buffer
from hadoop_lab.task.compiled.packs import in_batches, pack_one
from hadoop_lab.task.context import Context, Task
from hadoop_lab.task.keys import CompactKeys, RawKeys
from hadoop_lab.task.ordering import ordered
from hadoop_lab.task.spec import KEY_LIMIT, KIT_COUNTERS, MB, RECORD_LIMIT, JobError


class Shuffle:
    """Each piece gets a combiner and a partitioner of its own, between `open` and `close`."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.combined_records = 0
        # Raw keys are text by the time they are equal or not, so only then can they be gathered.
        self.outgoing: Any = (
            _RawBuffer(self, task.keys)
            if isinstance(task.keys, RawKeys)
            else Buffer(task.keys, task.spec.buffer_bytes, self._send_buffer)
        )

    def open(self) -> None:
        task = self.task
        self.has_partitioner = False
        self.partition = self._choose_partition()
        combined = self.outgoing.emit
        if task.tracer:
            self.partition = task.tracer.partitioner(self.partition, task.keys, task.reducers)
            combined = task.tracer.emitter("combine", combined)
        # A context of its own, so that combining in the middle of map() leaves the mapper's alone.
        self.combining = Context(task, "combiner", combined)
        self.combiner = self.combining.create("combiner")
        self.incoming = self.outgoing
        if self.combiner is not None:
            self.incoming = Buffer(CompactKeys(), task.spec.buffer_bytes, self._combine)
        self.emit, self.activity = self.incoming.emit, self.incoming.activity

    def _choose_partition(self) -> partitioning.Partition:
        task = self.task
        context = Context(task, "partitioner")
        if (partitioner := context.create("partitioner")) is not None:
            self.has_partitioner = True
            return partitioning.by_partitioner(task.keys, task.reducers, partitioner, context)
        if task.step.boundaries is not None:
            return partitioning.by_range(task.keys, task.step.boundaries)
        return partitioning.by_hash(task.keys, task.reducers)

    def _combine(self, buffer: Buffer) -> None:
        """Every value meets the combiner exactly once, as in stock Pydoop."""
        context, reduce = self.combining, self.combiner.reduce
        with context.report_failure():
            for context.key, context.values in buffer.items():
                if (returned := reduce(context)) is not None:
                    context.check_returned(returned)

    def _send_buffer(self, buffer: Buffer) -> None:
        self.send(self._one_by_one(buffer) if self.task.step.sort_values else buffer.packs())

    def _one_by_one(self, buffer: Buffer) -> Iterator[tuple[bytes, bytes]]:
        for key, values in buffer.items():
            for value in values:
                yield self.task.keys.encode(key, ordered(value)), pack_one(value)

    def send(self, pairs: Iterable[tuple[bytes, bytes]]) -> None:
        with self.task.report_failure_as("Sending the mapper's output failed"):
            for batch in in_batches(pairs):
                self._send_batch(batch)

    def _send_batch(self, batch: list[bytes]) -> None:
        if (size := len(batch[-2]) + len(batch[-1])) > RECORD_LIMIT:
            raise JobError(
                f"A key and its value take {size / MB:.0f} MB; the limit is "
                f"{RECORD_LIMIT // MB} MB. Emit the value in parts."
            )
        if len(batch[-2]) > KEY_LIMIT:  # so large a key ends its batch
            raise JobError(
                f"A key takes {len(batch[-2]) / MB:.1f} MB; the limit is {KEY_LIMIT // MB} MB. "
                "Emit a digest as the key, and the rest in the value."
            )
        self.task.add(KIT_COUNTERS, "Packed records shuffled", len(batch) // 2)
        self.task.framework.shuffle(batch, self.partition(batch[::2]))

    def close(self) -> None:
        if self.combiner is not None:
            self.incoming.flush()
            self.combining.close_component(self.combiner)
            self.combined_records += self.incoming.records
        if self.has_partitioner:
            self.outgoing.flush()

    def finish(self) -> int:
        """Send what is left, and return the number of records that the mappers emitted."""
        self.outgoing.flush()
        if self.combiner is None:
            return int(self.outgoing.records)
        self.task.check_emitted("combiner", self.outgoing.records)
        self.task.count("COMBINE_INPUT_RECORDS", self.combined_records)
        self.task.count("COMBINE_OUTPUT_RECORDS", self.outgoing.records)
        return self.combined_records


class _RawBuffer:
    def __init__(self, shuffle: Shuffle, keys: RawKeys) -> None:
        self.shuffle, self.encode = shuffle, keys.encode
        self.pairs: list[tuple[bytes, bytes]] = []
        self.size = self.records = 0

    def emit(self, key: Any, value: Any) -> None:
        pair = self.encode(key), self.encode(value)
        self.pairs.append(pair)
        self.records += 1
        self.size += len(pair[0]) + len(pair[1]) + 100
        if self.size > MB:
            self.flush()

    def flush(self) -> None:
        self.shuffle.send(self.pairs)
        self.pairs, self.size = [], 0

    def activity(self) -> int:
        return self.records
