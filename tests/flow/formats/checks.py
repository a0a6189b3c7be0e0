"""Parquet and Avro, without a job. tests/flow/formats/test_formats.py runs these."""

import io
import random
from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import pairwise
from types import SimpleNamespace

import fastavro
import pyarrow
import pytest
from pyarrow import parquet

from hadoop_lab import flow
from hadoop_lab.task.record_files import InputFile, OutputFile
from hadoop_lab.task.spec import JobError, Piece

TYPES = {
    "text": str,
    "whole": int,
    "real": float,
    "flag": bool,
    "data": bytes,
    "day": date,
    "time": datetime,
    "lists": list[list[int]],
}
FULL = ("é\t", -(2**63), 0.1, True, b"\xff", date(1900, 1, 2), datetime(2024, 3, 31, 2, 30), [[1]])
ROWS = [{"n": n, "noise": random.Random(n).randbytes(100).hex()} for n in range(5000)]
both = pytest.mark.parametrize("kind", [flow.Parquet, flow.Avro])


def written(chosen, records, conf=None):
    blocks = []
    chosen.check_writable()
    with io.BufferedWriter(OutputFile(blocks.append)) as file:
        writer = chosen.writer(file, conf or {})
        for key, value in records:
            writer.emit(key, value)
        writer.close()
    return b"".join(blocks)


def by_library(kind, rows):
    """A file of many row groups or blocks."""
    file = io.BytesIO()
    if kind is flow.Parquet:
        parquet.write_table(pyarrow.Table.from_pylist(rows), file, row_group_size=300)
    else:
        fields = [{"name": "n", "type": "int"}, {"name": "noise", "type": "string"}]
        fastavro.writer(file, {"type": "record", "name": "R", "fields": fields}, rows, "snappy")
    return file.getvalue()


def pieces(chosen, data, cuts=(), name="a", sizes=None):
    def fetch(_, offset, size):
        ([] if sizes is None else sizes).append(size)
        return (b"before" + data + b"after")[offset : offset + size]

    for start, end in pairwise([0, *sorted(cuts), len(data)]):
        piece = Piece(name, name, start, end - start, len(data), start=len(b"before"))
        batches = chosen.read(InputFile(SimpleNamespace(read=fetch), piece))
        yield [pair for keys, rows in batches for pair in zip(keys, rows, strict=False)]


def read(*arguments, **keywords):
    return [row for piece in pieces(*arguments, **keywords) for _, row in piece]


@both
def test_each_type_and_null_come_back_with_each_compression(kind):
    rows = [dict(zip(TYPES, FULL, strict=True)), dict.fromkeys(TYPES)]
    for compression in kind.compressions:
        data = written(kind(TYPES, compression=compression), [(None, FULL), (7, rows[1])])
        assert read(kind(), data) == rows
    file = io.BytesIO(data)
    is_parquet = kind is flow.Parquet
    assert (
        parquet.read_table(file).to_pylist() if is_parquet else [*fastavro.reader(file)]
    ) == rows
    assert read(kind(["whole"]), written(kind(TYPES), [])) == read(kind(), b"") == []


@both
def test_each_row_is_read_once_on_any_splits(kind):
    data, dice = by_library(kind, ROWS), random.Random(1)
    marker = data.index(data[-16:], len(data) // 2)
    for cuts in (
        range(1, 300, 7),
        range(marker - 2, marker + 19),
        range(len(data) - 20, len(data)),
    ):
        assert read(kind(), data, cuts) == ROWS
    for _ in range(5):
        assert read(kind(), data, dice.sample(range(1, len(data)), 9)) == ROWS
    quarters = list(pieces(kind(), data, [len(data) * n // 4 for n in (1, 2, 3)]))
    assert all(900 <= len(quarter) <= 1600 for quarter in quarters)
    if kind is flow.Parquet:
        assert all(key == row["n"] for quarter in quarters for key, row in quarter)


def test_only_the_bytes_of_the_wanted_columns_are_read():
    data, sizes = by_library(flow.Parquet, ROWS), []
    assert read(flow.Parquet(["n"]), data, sizes=sizes) == [{"n": n} for n in range(len(ROWS))]
    assert sum(sizes) < len(data) / 8


@both
def test_columns_may_be_none_or_come_from_folders(kind):
    data, name = (
        by_library(kind, ROWS[:2]),
        "x=1/t/city=S%C3%A3o%2FP/y=__HIVE_DEFAULT_PARTITION__/a",
    )
    assert read(kind([]), data) == [{}, {}]
    assert read(kind(["city", "y"]), data, name=name) == [{"city": "São/P", "y": None}] * 2
    with pytest.raises(JobError, match=r"no column 'N'\. It has: n, noise"):
        read(kind(["N"]), data)


@both
def test_a_damaged_or_other_file_is_refused(kind):
    data = by_library(kind, ROWS)
    other = by_library(flow.Avro if kind is flow.Parquet else flow.Parquet, ROWS)
    for bad in (data[:-1], data[:-20], data[: len(data) // 2], data[:30], other, b"a,b\n"):
        for cuts in ((), [len(bad) // 2]):
            with pytest.raises(JobError, match=f"not an? (whole )?{kind.__name__} file"):
                read(kind(), bad, cuts)


@both
def test_keys_and_values_fill_the_columns(kind):
    changing = [1]
    records = [("a", changing), (None, ("b", [2])), (("c", [3]), None), ("d", None)]
    records += [("e", {"y": [5], "other": 0}), (99, {"y": [6], "x": "f"})]

    def emitted():
        yield from records
        changing.append(2)

    rows = read(kind(), written(kind({"x": str, "y": list[int]}), emitted()))
    assert [row["x"] for row in rows] == list("abcdef")
    assert [row["y"] for row in rows] == [[1], [2], [3], None, [5], [6]]


@both
@pytest.mark.parametrize(
    ("types", "record", "message"),
    [
        ({"a": int}, (None, 2.5), "a takes int, and got the float 2.5"),
        ({"a": int}, (None, "2"), "a takes int, and got the str '2'"),
        ({"a": int}, (None, 2**63), "column"),
        ({"a": str}, (None, "\udcff"), "column"),
        ({"a": list[int]}, (None, [1, 2.5]), "got the float 2.5"),
        ({"a": date}, (None, datetime(2024, 1, 1, 12)), "got the datetime"),
        ({"a": datetime}, (None, datetime(2024, 1, 1, tzinfo=UTC)), "without a zone"),
        ({"a": int}, (1, 2), "has 2 fields, but the columns are a"),
        ({"a": int, "b": int}, (None, {"a": 1, "B": 2}), "lacks the column b"),
        ({"a": Decimal}, (None, 1), "cannot have the type"),
        ({"a": dict[str, int]}, (None, 1), "cannot have the type"),
        ({"a": "whole"}, (None, 1), "does not know"),
        (["a"], (None, 1), "give each column's type"),
    ],
)
def test_what_does_not_fit_is_refused(kind, types, record, message):
    with pytest.raises(JobError, match=message):
        written(kind(types), [record])


def test_a_type_may_be_in_the_formats_own_terms():
    record, row = (Decimal("1.50"), ({"k": 1},)), {"price": Decimal("1.50"), "map": {"k": 1}}
    arrow = {"price": pyarrow.decimal128(9, 2), "map": pyarrow.map_("string", "int32")}
    price = {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}
    avro = {"price": price, "map": {"type": "map", "values": "int"}}
    for chosen in (flow.Parquet(arrow), flow.Avro(avro)):
        assert read(chosen, written(chosen, [record])) == [row]
    for chosen in (flow.Parquet({"a": "int32"}), flow.Avro({"a": "int"})):
        with pytest.raises(JobError, match="column"):
            written(chosen, [(None, 2.5)])


def test_row_groups_have_the_size_that_is_set_and_nanoseconds_are_dropped():
    records = ((None, row) for row in ROWS * 8)
    data = written(flow.Parquet({"noise": str}), records, {"parquet.block.size": "2000000"})
    assert 3 <= parquet.ParquetFile(io.BytesIO(data)).num_row_groups <= 5
    times = pyarrow.table({"t": pyarrow.array([1_001], pyarrow.timestamp("ns"))})
    parquet.write_table(times, file := io.BytesIO())
    assert read(flow.Parquet(), file.getvalue()) == [{"t": datetime(1970, 1, 1, 0, 0, 0, 1)}]
