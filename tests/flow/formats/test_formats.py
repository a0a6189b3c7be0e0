"""Jobs that read and write Parquet and Avro, with the libraries themselves as the judges."""

import io
from collections import Counter
from pathlib import Path

import fastavro
import pyarrow
import pytest
from pyarrow import parquet

from hadoop_lab.local.testing import JobFailed
from hadoop_lab.submit.properties import COMPRESS
from tests.jobkit import SPLIT_SIZE, SUM, write_job

ROWS = [{"city": f"city-{n % 7}", "sold": n, "remark": f"{n:x}" * 9} for n in range(20_000)]
BY_CITY = """
class Mapper(api.Mapper):
    def map(self, context):
        assert list(context.value) == ["city", "sold"]
        context.emit(context.value["city"], context.value["sold"])

def steps(job):
    totals = job.step(job.input, Mapper, Reducer, records=flow.KIND(["city", "sold"]))
    job.write(totals, flow.KIND({"city": str, "total": int}))
"""
slow = pytest.mark.slow


def stored(kind, rows):
    file = io.BytesIO()
    if kind == "Parquet":
        parquet.write_table(pyarrow.Table.from_pylist(rows), file, row_group_size=1000)
    else:
        types = {"city": "string", "sold": "long", "remark": "string"}
        fields = [{"name": name, "type": it} for name, it in types.items()]
        fastavro.writer(file, {"type": "record", "name": "Sale", "fields": fields}, rows)
    return file.getvalue()


def loaded(kind, data):
    file = io.BytesIO(data)
    return parquet.read_table(file).to_pylist() if kind == "Parquet" else [*fastavro.reader(file)]


@pytest.mark.parametrize(
    ("kind", "on_cluster"),
    [
        ("Parquet", False),
        ("Avro", False),
        pytest.param("Parquet", True, marks=slow),
        ("Avro", True),
    ],
)
def test_a_step_reads_splits_and_writes_parts(run_job, tmp_path, kind, on_cluster):
    job, data = write_job(tmp_path, SUM, BY_CITY.replace("KIND", kind)), stored(kind, ROWS)
    files = {"000000_0": data, "few": stored(kind, ROWS[:5])}
    chosen = {SPLIT_SIZE: len(data) // 3}
    result = run_job(job, files, properties=chosen, reducers=2, on_cluster=on_cluster)
    assert list(result.parts) == [f"part-r-0000{n}.{kind.lower()}" for n in range(2)]
    totals = Counter()
    for row in ROWS + ROWS[:5]:
        totals[row["city"]] += row["sold"]
    rows = [row for part in result.parts.values() for row in loaded(kind, part)]
    assert {row["city"]: row["total"] for row in rows} == totals and len(rows) == 7


def test_the_readers_and_writers_by_themselves(installed):
    installed.hlab("pip", "install", "--pinned", "pyarrow")
    checks = Path(__file__).with_name("checks.py")
    options = ["-q", "--noconftest", "-p", "no:cacheprovider", "-c", "/dev/null"]
    assert " passed" in installed.run("pytest", *options, checks).stdout


def test_csv_and_a_few_records_become_avro(run_job, tmp_path):
    columns = "flow.Avro({'a': str, 'b': str})"
    for steps in (
        f"j.write(j.step(j.input, records=flow.Csv()), {columns})",
        f"j.write_records([('1', '2')], {columns})",
    ):
        (part,) = run_job(
            write_job(tmp_path, f"def steps(j): {steps}"), "b,a\n2,1\n"
        ).parts.values()
        assert loaded("Avro", part) == [{"a": "1", "b": "2"}]


@pytest.mark.parametrize(
    ("steps", "chosen", "message"),
    [
        ("j.write(j.input)", {}, r"not text but an Avro file\. Use records=flow\.Avro\(\)"),
        ("j.step(j.input, records=flow.Avro)", {}, "lacks its brackets"),
        ("j.write(j.input, 'avro')", {}, "cannot write its output as 'avro'"),
        ("j.write(j.input, flow.Avro({'a b': str}))", {}, "cannot name a column 'a b'"),
        ("j.write(j.input, flow.Avro({'a': str}))", {COMPRESS: True}, "compression="),
        (
            "j.write(j.step(j.input, records=flow.Avro()), flow.Avro({'city': int}))",
            {},
            "Writing the output failed: the column city takes int, and got the str 'city-0'",
        ),
    ],
)
def test_a_mistake_is_named(run_job, tmp_path, steps, chosen, message):
    job = write_job(tmp_path, f"def steps(j): {steps}")
    with pytest.raises(JobFailed, match=message):
        run_job(job, stored("Avro", ROWS[:3]), properties=chosen)
