"""A map task: each piece of input goes through a mapper of its own."""

from collections.abc import Iterable, Iterator, Sequence
from operator import length_hint
from typing import Any

from hadoop_lab.task import compression, failure, pickled
from hadoop_lab.task.context import Context, Task
from hadoop_lab.task.lines import LINE_FORMATS, Lines, TextFile
from hadoop_lab.task.outputs import Output, open_output
from hadoop_lab.task.record_files import InputFile, RecordFormat
from hadoop_lab.task.shuffling import Shuffle
from hadoop_lab.task.spec import INPUT_FORMAT, JobError, Piece

Batches = Iterator[tuple[Iterable[Any], list[Any]]]  # keys, and their values


def run_map(task: Task) -> None:
    pieces = task.framework.pieces
    shuffle = Shuffle(task) if task.reducers else None
    total, done, emitted = sum(piece.length for piece in pieces) or 1, 0, 0
    each: Sequence[Piece | None] = pieces or (None,)  # None is a Java InputFormat's split
    for piece in each:
        length = piece.length if piece else total
        if piece:
            task.enter(piece)
        if shuffle:
            shuffle.open()
            _Mapping(task, piece, shuffle, done / total, length / total).run()
            shuffle.close()
        else:
            _Mapping(task, piece, output := open_output(task), done / total, length / total).run()
            emitted += output.close()
        done += length
    if shuffle:
        emitted = shuffle.finish()
    task.check_emitted("mapper", emitted)
    task.count("MAP_OUTPUT_RECORDS", emitted)


class _Mapping:
    def __init__(
        self, task: Task, piece: Piece | None, output: Output | Shuffle, before: float, share: float
    ) -> None:
        task.signs_of_life["output"] = output.activity
        self.task, self.piece = task, piece
        self.before, self.share = before, share  # of the task's input
        emit = task.tracer.emitter("map", output.emit) if task.tracer else output.emit
        self.context = Context(task, "mapper", emit)
        self.reader = self.context.create("record_reader")
        self.records = 0
        self.unread: Iterator[Any] | None = None  # of the batch being mapped

    def run(self) -> None:
        context = self.context
        mapper = context.create("mapper")
        with self.task.report_failure_as(self._whereabouts):
            map_one = self.task.tracer.mapper(mapper.map) if self.task.tracer else mapper.map
            for keys, values in self._batches():
                self.records += len(values)
                self.unread = iter(values)
                for context.value, context.key in zip(self.unread, keys, strict=False):
                    if (returned := map_one(context)) is not None:
                        context.check_returned(returned)
                self.unread = None
        context.close_component(mapper)
        context.close_component(self.reader)
        self.task.count("MAP_INPUT_RECORDS", self.records)

    def _whereabouts(self) -> str:
        piece, context = self.piece, self.context
        name = piece.name if piece else self.task.conf.get("mapreduce.map.input.file", "the input")
        if self.unread is None:
            return f"Cannot read {name}"
        number = self.records - length_hint(self.unread)
        if piece and piece.is_pickled:
            place = f"the key {failure.brief(context.key)} from the step before"
        elif not piece or self.reader is not None:
            place = f"record {number} (key {failure.brief(context.key)}) of {name}"
        elif isinstance(records := self.task.step.records, RecordFormat):
            place = f"{records.place.format(context.key)} of {name}"
        elif piece.offset or self.task.step.records:
            place = f"the record at byte {context.key} of {name}"
        else:
            place = f"line {number} of {name}"
        return f"The mapper failed on {place}, {failure.brief(context.value)}"

    def _advance(self, fraction: float) -> None:
        self.task.progress = self.before + self.share * min(1.0, max(0.0, fraction))

    def _batches(self) -> Batches:
        if self.reader is not None:
            for key, value in self.reader:
                yield (key,), [value]
                self._advance(self.reader.get_progress())
        elif self.task.conf.get("mapreduce.pipes.isjavarecordreader") == "false":
            raise JobError("the Java record reader is off, and the job has no record_reader_class.")
        elif self.piece is None:
            yield from self._java_batches()
        elif isinstance(self.task.step.records, RecordFormat) and not self.piece.is_pickled:
            file = InputFile(self.task.framework, self.piece)
            for records in self.task.step.records.read(file):
                yield records
                self._advance(file.progress)
        else:
            piece, raw = self.piece, self.task.step.arguments.get("raw_values", False)
            lines = Lines(self.task.framework, piece, self.task.conf, raw)
            for batch in self._file_batches(lines):
                yield batch
                self._advance((lines.position - piece.offset) / (piece.length or 1))

    def _file_batches(self, lines: Lines) -> Batches:
        step = self.task.step
        if lines.piece.is_pickled:
            for _, batch in lines.batches():
                for pairs in map(pickled.from_line, batch):
                    yield [key for key, _ in pairs], [value for _, value in pairs]
        elif callable(step.records):
            yield from TextFile(lines, self.context).mapper_batches(step.records)
        elif step.arguments.get("raw_keys"):
            for offsets, batch in lines.batches():
                yield (offset.to_bytes(8, "big") for offset in offsets), batch
        else:
            yield from lines.batches()

    def _java_batches(self) -> Batches:
        from hadoop_lab.task.writables import decoder

        conf, arguments = self.task.conf, self.task.step.arguments
        if conf[INPUT_FORMAT] in LINE_FORMATS and not arguments.get("raw_values"):
            self._require_text()
        decoders: dict[str, Any] = {}
        for key_class, value_class, *batch in self.task.framework.batches():
            for part, java_class in (("key", key_class), ("value", value_class)):
                if part not in decoders:
                    raw = arguments.get(f"raw_{part}s")
                    decoders[part] = bytes if raw else decoder(conf, part, java_class.decode())
            yield map(decoders["key"], batch[::2]), list(map(decoders["value"], batch[1::2]))

    def _require_text(self) -> None:
        """Hadoop's reader would take anything for text. Only a job's own codec goes unchecked."""
        conf, path = self.task.conf, self.context.get_input_split().filename
        if (ending := conf["hlab.input.file.ending"]) in ("", *compression.READ_HERE):
            whole = Piece(path, ending, 0, 0, int(conf["hlab.input.file.bytes"]))
            Lines(self.task.framework, whole, conf, raw=False).check_start()
