"""Parquet, through pyarrow. A row group belongs to the split that holds its middle."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from itertools import accumulate
from typing import Any, BinaryIO

from hadoop_lab.flow.formats.columns import ColumnFormat, RowWriter, rows_at_once
from hadoop_lab.task.record_files import InputFile, RecordWriter
from hadoop_lab.task.spec import MB, JobError

GROUP_BYTES = "parquet.block.size"
_USUAL_GROUP_BYTES = 32 * MB  # a task holds a group in memory until it is whole
_READ_AT_ONCE = MB // 4  # of each column


class Parquet(ColumnFormat):
    """As `records`, each row as a dict of these columns. To write, give each column's type."""

    ending, package, place = ".parquet", "pyarrow", "row {} (from 0)"
    compressions = ("snappy", "zstd", "gzip", "lz4", "brotli", "none")

    def read(self, file: InputFile) -> Iterator[tuple[Iterable[int], list[Any]]]:
        import pyarrow
        from pyarrow import parquet

        if not file.piece.file_size:
            return
        try:
            # Only this thread may read: it shares one pipe to the JVM with the rest of the task.
            opened = parquet.ParquetFile(
                file, buffer_size=_READ_AT_ONCE, pre_buffer=False, coerce_int96_timestamp_unit="us"
            )
            yield from self._batches(opened, file)
        except (pyarrow.ArrowException, OSError) as fault:
            raise JobError(f"it is not a whole Parquet file ({str(fault).strip()})") from None

    def _batches(self, opened: Any, file: InputFile) -> Iterator[tuple[Iterable[int], list[Any]]]:
        piece, stored = file.piece, opened.schema_arrow.names
        constants = self.from_folders(piece.name, stored)
        names = stored if self.names is None else [it for it in self.names if it in stored]
        groups = list(map(opened.metadata.row_group, range(opened.num_row_groups)))
        firsts = list(accumulate((group.num_rows for group in groups), initial=0))
        own = [
            number
            for number, group in enumerate(groups)
            if group.num_rows and 0 <= _middle(group) - piece.offset < piece.length
        ]
        for number in own:
            row, group = firsts[number], groups[number]
            size = rows_at_once(group.num_rows, group.total_byte_size)
            for batch in opened.iter_batches(size, [number], names, use_threads=False):
                rows = _rows(batch)
                yield (
                    range(row, row + len(rows)),
                    [it | constants for it in rows] if constants else rows,
                )
                row += len(rows)
                file.progress = (row - firsts[own[0]]) / (firsts[own[-1] + 1] - firsts[own[0]])

    def check_writable(self) -> None:
        super().check_writable()
        self._schema()

    def _schema(self) -> Any:
        import pyarrow

        simple = {
            str: pyarrow.string(),
            int: pyarrow.int64(),
            float: pyarrow.float64(),
            bool: pyarrow.bool_(),
            bytes: pyarrow.binary(),
            date: pyarrow.date32(),
            datetime: pyarrow.timestamp("us"),
        }
        fields = []
        for name, given in self.types.items():
            kind = self.described(name, simple, pyarrow.list_)
            try:
                fields.append(pyarrow.field(name, given if kind is None else kind))
            except (TypeError, ValueError):
                raise JobError(
                    f"The column {name} has the type {given!r}, which pyarrow does not know. "
                    'Give it one such as int, "int32" or pyarrow.decimal128(9, 2).'
                ) from None
        return pyarrow.schema(fields)

    def writer(self, file: BinaryIO, conf: Mapping[str, str]) -> RecordWriter:
        from pyarrow import parquet

        size = conf.get(GROUP_BYTES, str(_USUAL_GROUP_BYTES)).strip()
        if not size.isdecimal():
            raise JobError(f"{GROUP_BYTES} is {size!r}. Give it a number of bytes.")
        opened = parquet.ParquetWriter(file, self._schema(), compression=self.compression)
        return _Writer(self.types, opened, int(size))


def _middle(group: Any) -> int:
    chunks = list(map(group.column, range(group.num_columns)))
    start = chunks[0].dictionary_page_offset or chunks[0].data_page_offset
    return int(start + sum(chunk.total_compressed_size for chunk in chunks) // 2)


def _rows(batch: Any) -> list[dict[str, Any]]:
    import pyarrow

    for place, field in enumerate(batch.schema):
        # A datetime has no nanoseconds, which pandas writes.
        if pyarrow.types.is_timestamp(field.type) and field.type.unit == "ns":
            coarser = batch.column(place).cast(pyarrow.timestamp("us", field.type.tz), safe=False)
            batch = batch.set_column(place, field.name, coarser)
    has_maps = "map<" in str(batch.schema.types)
    rows: list[dict[str, Any]] = batch.to_pylist(maps_as_pydicts="lossy" if has_maps else None)
    return rows


class _Writer(RowWriter):
    def __init__(self, types: Mapping[str, Any], file: Any, group_bytes: int) -> None:
        import pyarrow

        # pyarrow would cut 2.5 to 2 for a column such as "int32" too.
        whole = (field.name for field in file.schema if pyarrow.types.is_integer(field.type))
        super().__init__({**types, **dict.fromkeys(whole, int)})
        self.file, self.group_bytes = file, group_bytes
        self.group: list[Any] = []
        self.size = 0

    def write(self, columns: list[Sequence[Any]]) -> int:
        import pyarrow

        arrays = []
        for field, values in zip(self.file.schema, columns, strict=True):
            try:
                arrays.append(pyarrow.array(values, field.type))
            except (pyarrow.ArrowException, OverflowError, UnicodeError, TypeError) as fault:
                raise JobError(f"the column {field.name} cannot hold a value ({fault}).") from None
        self.group.append(batch := pyarrow.record_batch(arrays, schema=self.file.schema))
        self.size += batch.nbytes
        if self.size >= self.group_bytes:
            self._write_group()
        return rows_at_once(len(batch), batch.nbytes)

    def _write_group(self) -> None:
        import pyarrow

        table = pyarrow.Table.from_batches(self.group)
        self.file.write_table(table, row_group_size=len(table))
        self.group, self.size = [], 0

    def close(self) -> None:
        self.flush()
        if self.group:
            self._write_group()
        self.file.close()
