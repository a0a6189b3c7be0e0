"""Avro, through fastavro. A block belongs to the split in which the marker before it starts."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from itertools import islice, repeat
from typing import Any, BinaryIO

from hadoop_lab.flow.formats.columns import ColumnFormat, RowWriter
from hadoop_lab.task.record_files import InputFile, RecordWriter
from hadoop_lab.task.spec import MB, JobError

_MAGIC = b"Obj\1"
_MARKER = 16  # bytes, which end the header and each block
_READ_AT_ONCE = MB // 4
_BLOCK_BYTES = 64_000  # as Java's writer has
_ROWS_AT_ONCE = 256
_TYPES = {
    str: "string",
    int: "long",
    float: "double",
    bool: "boolean",
    bytes: "bytes",
    date: {"type": "int", "logicalType": "date"},
    datetime: {"type": "long", "logicalType": "local-timestamp-micros"},
}


class Avro(ColumnFormat):
    """As `records`, each record as a dict of these columns. To write, give each column's type."""

    ending, place = ".avro", "a record of the block at byte {}"
    compressions = ("deflate", "snappy", "zstandard", "bzip2", "xz", "none")

    def read(self, file: InputFile) -> Iterator[tuple[Iterable[int], list[Any]]]:
        if not file.piece.file_size:
            return
        stream = io.BufferedReader(file, _READ_AT_ONCE)
        if not stream.peek().startswith(_MAGIC):
            raise JobError("it is not an Avro file. Name only Avro files, or leave out flow.Avro.")
        try:
            yield from self._batches(stream, file)
        except (JobError, MemoryError):
            raise
        except Exception as fault:  # damaged bytes fail in many ways, in each codec's library
            raise JobError(
                f"it is not a whole Avro file ({fault or 'it ends too early'})."
            ) from None

    def _batches(
        self, stream: BinaryIO, file: InputFile
    ) -> Iterator[tuple[Iterable[int], list[Any]]]:
        import fastavro

        piece, blocks = file.piece, fastavro.block_reader(stream)
        schema: Any = blocks.writer_schema
        stored = [it["name"] for it in schema.get("fields", ())] if isinstance(schema, dict) else []
        constants = self.from_folders(piece.name, stored)
        names = [name for name in self.names or () if name in stored]
        _go_to_block(stream, piece.offset)
        while stream.tell() < min(piece.file_size, piece.offset + piece.length + _MARKER):
            offset, block = stream.tell(), next(blocks)
            records: Iterator[Any] = iter(block)
            while some := list(islice(records, _ROWS_AT_ONCE)):
                if self.names is not None:
                    some = [{name: it[name] for name in names} | constants for it in some]
                yield repeat(offset), some
            file.progress = (stream.tell() - piece.offset) / piece.length

    def check_writable(self) -> None:
        import fastavro

        super().check_writable()
        for name in self.types:
            if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
                raise JobError(
                    f"Avro cannot name a column {name!r}. Use A to Z, digits and underscores."
                )
        try:
            fastavro.parse_schema(self._schema())
        except (fastavro.schema.SchemaParseException, ValueError, TypeError, KeyError) as fault:
            raise JobError(
                f"A column has a type that Avro does not know ({fault}). "
                'Give it one such as int, "float" or {"type": "map", "values": "long"}.'
            ) from None

    def _schema(self) -> dict[str, Any]:
        def listed(items: Any) -> Any:
            return {"type": "array", "items": ["null", items]}

        fields = []
        for name, given in self.types.items():
            kind = self.described(name, _TYPES, listed)
            or_null = {"type": ["null", kind], "default": None}
            fields.append({"name": name, **({"type": given} if kind is None else or_null)})
        return {"type": "record", "name": "Row", "fields": fields}

    def writer(self, file: BinaryIO, conf: Mapping[str, str]) -> RecordWriter:
        from fastavro.write import Writer

        codec = "null" if self.compression == "none" else self.compression
        # The library checks a value only against a choice of types, as all Python types are here.
        checks = not all(isinstance(kind, type) for kind in self.types.values())
        return _Writer(
            self.types, Writer(file, self._schema(), codec, _BLOCK_BYTES, validator=checks)
        )


def _go_to_block(stream: BinaryIO, offset: int) -> None:
    """From the header's end, past the first marker that starts at or after `offset`."""
    start = stream.seek(-_MARKER, io.SEEK_CUR)
    marker, seen = stream.read(_MARKER), b""
    stream.seek(max(start, offset))
    while chunk := stream.read(4096):  # so that going back stays within the stream's buffer
        seen = seen[1 - _MARKER :] + chunk
        if (found := seen.find(marker)) >= 0:
            stream.seek(found + _MARKER - len(seen), io.SEEK_CUR)
            return


class _Writer(RowWriter):
    def __init__(self, types: Mapping[str, Any], file: Any) -> None:
        super().__init__(types)
        self.file = file

    def write(self, columns: list[Sequence[Any]]) -> int:
        from fastavro.validation import ValidationError

        for row in zip(*columns, strict=True):
            try:
                self.file.write(dict(zip(self.names, row, strict=True)))
            except (ValidationError, ValueError, TypeError, OverflowError) as fault:
                reason = " ".join(str(fault).split())[:500]
                raise JobError(f"a value does not fit its column ({reason}).") from None
        return _ROWS_AT_ONCE

    def close(self) -> None:
        self.flush()
        self.file.flush()
