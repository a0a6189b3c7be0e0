"""Where a reducer's records go, or a mapper's in a job without reducers."""

import heapq
import io
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol
from zlib import crc32

from hadoop_lab.task import pickled
from hadoop_lab.task.context import Context, Task
from hadoop_lab.task.record_files import OutputFile
from hadoop_lab.task.spec import (
    KIT_COUNTERS,
    MB,
    RECORD_LIMIT,
    SAMPLE_SIZE,
    SEPARATOR,
    Emit,
    JobError,
)
from hadoop_lab.task.text import escape_breaks, render_record, to_bytes

ESCAPE = "hlab.output.escape"
FIELDS = "hlab.output.tuples-as-fields"
_WRITING = "Writing the output failed"
_BATCH = MB // 4
_PLAIN = frozenset((str, int, float))


class Output(Protocol):
    @property
    def emit(self) -> Emit: ...

    @property
    def activity(self) -> Callable[[], int]:
        """Gives a number that changes with each record."""

    def close(self) -> int:
        """Finish, and return the number of records emitted."""


def open_output(task: Task) -> Output:
    if task.step.sampling:
        return _Sample(task)
    context = Context(task, "record writer")
    if (writer := context.create("record_writer")) is not None:
        if task.spec.output == "java":
            raise JobError("The job has both a Python record writer and a Java output format.")
        return _PythonWriter(context, writer)
    if task.conf.get("mapreduce.pipes.isjavarecordwriter") == "false":
        raise JobError("the Java record writer is off, and the job has no record_writer_class.")
    if task.spec.output == "format":
        return _Formatted(task)
    return {"text": _Text, "pickled": _Pickled, "java": _Java}[task.spec.output](task)


def _part(task: Task) -> str:
    return f"{'m' if task.is_map else 'r'}-{task.number:05}"


class _Batched:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.batch: list[Any] = []
        self.size = self.records = 0
        self.part = _part(task)

    def emit(self, key: Any, value: Any) -> None:
        raise NotImplementedError

    def write(self) -> None:
        raise NotImplementedError

    def activity(self) -> int:
        return self.records + len(self.batch)

    def flush(self) -> None:
        with self.task.report_failure_as(_WRITING):
            if self.size > RECORD_LIMIT + _BATCH:
                raise JobError(
                    f"a record takes {self.size / MB:.0f} MB; the limit is "
                    f"{RECORD_LIMIT // MB} MB. Emit it in parts."
                )
            self.write()
        self.records += len(self.batch)
        self.batch.clear()
        self.size = 0

    def close(self) -> int:
        self.flush()
        return self.records


class _Text(_Batched):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.separator: str = task.conf.get(SEPARATOR, "\t")
        serializes = task.step.arguments.get("auto_serialize", True)
        # Pydoop's own examples read tuples back with literal_eval, so plain jobs keep str().
        self.fields = task.conf.get_bool(FIELDS, task.spec.step is not None)
        self.escapes = task.conf.get_bool(ESCAPE, bool(serializes))

    def emit(self, key: Any, value: Any) -> None:
        if type(key) in _PLAIN and type(value) in _PLAIN:
            line = f"{key}{self.separator}{value}"
        else:
            line = render_record(key, value, self.separator, self.fields)
        self.batch.append(line)
        self.size += len(line) + 1
        if self.size > _BATCH:
            self.flush()

    def write(self) -> None:
        text = "\n".join([*self.batch, ""])
        if self.escapes and (text.count("\n") != len(self.batch) or "\r" in text):
            whole = list(map(escape_breaks, self.batch))
            changed = sum(map(str.__ne__, whole, self.batch))
            self.task.add(KIT_COUNTERS, "Records with line breaks escaped", changed)
            text = "\n".join([*whole, ""])
        self.task.framework.write_block(self.part, to_bytes(text))


class _Pickled(_Batched):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        if task.is_map:  # only the next step sees these files, so one serves the whole task
            self.part = f"m-{int(task.framework.conf['mapreduce.task.partition']):05}"

    def emit(self, key: Any, value: Any) -> None:
        self.batch.append(frozen := pickled.freeze(key, value))
        self.size += len(frozen)
        if self.size > _BATCH:
            self.flush()

    def write(self) -> None:
        self.task.framework.write_block(
            self.part, pickled.to_line(self.batch) if self.batch else b""
        )


class _Java(_Batched):
    def __init__(self, task: Task) -> None:
        from hadoop_lab.task.writables import encoder

        super().__init__(task)
        self.encode_key, self.encode_value = encoder(task.conf, "key"), encoder(task.conf, "value")

    def emit(self, key: Any, value: Any) -> None:
        self.batch.append(pair := (self.encode_key(key), self.encode_value(value)))
        self.size += len(pair[0]) + len(pair[1]) + 1
        if self.size > _BATCH:
            self.flush()

    def write(self) -> None:
        self.task.framework.write_records([part for pair in self.batch for part in pair])


class _Sample(_Pickled):
    """The keys with the smallest hashes: a fair sample that does not depend on the splits."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.sample: set[tuple[int, bytes]] = set()
        self.seen = 0

    def emit(self, key: Any, value: Any) -> None:
        identity = self.task.keys.identity(self.task.keys.encode(key))[:1000]
        self.sample.add((crc32(identity), identity))
        self.seen += 1
        if len(self.sample) > 10 * SAMPLE_SIZE:
            self.sample = set(heapq.nsmallest(SAMPLE_SIZE, self.sample))

    def activity(self) -> int:
        return self.seen

    def close(self) -> int:
        for rank, identity in heapq.nsmallest(SAMPLE_SIZE, self.sample):
            super().emit(rank, identity)
        return super().close()


class _Formatted:
    def __init__(self, task: Task) -> None:
        chosen = task.step.format
        assert chosen
        self.task, self.records = task, 0
        append = partial(task.framework.write_block, _part(task) + chosen.ending)
        self.file = io.BufferedWriter(OutputFile(append), _BATCH)
        with task.report_failure_as(_WRITING):
            self.writer = chosen.writer(self.file, task.conf)

    def emit(self, key: Any, value: Any) -> None:
        self.records += 1
        try:
            self.writer.emit(key, value)
        except Exception:
            with self.task.report_failure_as(_WRITING):
                raise

    def activity(self) -> int:
        return self.records

    def close(self) -> int:
        with self.task.report_failure_as(_WRITING):
            self.writer.close()
            self.file.close()
        return self.records


class _PythonWriter:
    def __init__(self, context: Context, writer: Any) -> None:
        self.context, self.writer = context, writer
        self.records = 0

    def emit(self, key: Any, value: Any) -> None:
        self.writer.emit(key, value)
        self.records += 1

    def activity(self) -> int:
        return self.records

    def close(self) -> int:
        self.context.close_component(self.writer)
        return self.records
