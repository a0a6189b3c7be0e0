import csv
import io
import random

import pytest

from hadoop_lab.local.testing import JobFailed
from tests.jobkit import SPLIT_SIZE, SUM, WORDS, here_and_on_cluster, write_job


@here_and_on_cluster
def test_steps_keep_types_and_get_side_data(run_job, tmp_path, on_cluster):
    job = write_job(
        tmp_path,
        SUM,
        """
        import datetime
        class Mapper(api.Mapper):
            def map(self, context):
                context.emit((datetime.date.fromisoformat(context.value), 2.0), 1)

        class Describe(api.Mapper):
            def map(self, context):
                day, number = context.key
                context.note("one note, however many records")
                context.emit(day.year, (repr(number), context.value / context.side["total"]))

        def steps(job):
            counts = job.step(job.input, Mapper, Reducer)
            # Large enough to travel as a file.
            side = {"total": sum(n for _, n in counts), "filler": __import__("os").urandom(99999)}
            described = job.step(counts, Describe, side=side)
            side["total"] = 0
            job.write(described)
        """,
    )
    days = ["2024-02-29", "1999-01-01", "2024-02-29", "2024-02-29"]
    result = run_job(job, days, on_cluster=on_cluster)
    assert result.records == [("1999", "2.0", "0.25"), ("2024", "2.0", "0.75")]
    assert result.console.count("one note") == 1
    assert list(result.parts) == ["part-m-00000"]


def test_iteration_stops_at_its_condition_and_deletes_old_rounds(run_job, tmp_path):
    job = write_job(
        tmp_path,
        """
        import os
        class Halve(api.Mapper):
            def map(self, context):
                scratch = os.path.dirname(context.get_output_dir().removeprefix("file:"))
                assert len(os.listdir(scratch)) <= 5, os.listdir(scratch)
                context.emit(None, int(context.value) // 2)

        def steps(job):
            last = job.iterate(
                lambda data: job.step(data, Halve), job.input,
                until=lambda _, data: max(n for _, n in data) < 2,
            )
            job.write(last)
        """,
    )
    result = run_job(job, ["1024", "3"])
    assert result.lines == ["1", "0"]
    assert "Settled after 10 round" in result.console


@here_and_on_cluster
def test_total_order_with_sorted_values(run_job, tmp_path, on_cluster):
    job = write_job(
        tmp_path,
        """
        class Mapper(api.Mapper):
            def map(self, context):
                key, value = map(int, context.value.split())
                context.emit(flow.Descending(key), value)

        class Reducer(api.Reducer):
            def reduce(self, context):
                context.emit(context.key.value, tuple(context.values))

        def steps(job):
            job.write(job.step(job.input, Mapper, Reducer, sort_values=True, total_order=True))
        """,
    )
    chance = random.Random(1)
    pairs = [(chance.randrange(-150, 150), chance.randrange(-20, 300)) for _ in range(3000)]
    lines = [f"{key} {value}" for key, value in pairs]
    result = run_job(job, lines[:1000], lines[1000:], reducers=3, on_cluster=on_cluster)
    keys = sorted({key for key, _ in pairs}, reverse=True)
    expected = [(key, *sorted(v for k, v in pairs if k == key)) for key in keys]
    assert [tuple(map(int, record)) for record in result.records] == expected
    assert [part.count(b"\n") for part in result.parts.values()] == [100, 100, 100]
    assert result.count("MAP_INPUT_RECORDS") == 3000


CSV_JOB = """
class Mapper(api.Mapper):
    def map(self, context):
        context.emit(int(context.value["id"]), repr(context.value["text"]))

def steps(job):
    job.write(job.step(job.input, Mapper, records=flow.Csv(), reducers=1))
"""


@pytest.mark.parametrize("split_size", [23, 64, 10_000])
def test_csv_rows_are_whole_on_any_splits(run_job, tmp_path, split_size):
    chance = random.Random(split_size)
    texts = ["".join(chance.choices('a,"\né', k=chance.randrange(30))) for _ in range(30)]
    saved = io.StringIO()
    csv.writer(saved).writerows([("id", "text"), *enumerate(texts)])
    result = run_job(
        write_job(tmp_path, CSV_JOB),
        "\ufeff" + saved.getvalue(),
        "text,id\n\nlast,30",
        properties={SPLIT_SIZE: split_size},
    )
    assert result.lines == [f"{n}\t{text!r}" for n, text in enumerate([*texts, "last"])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('id,text\n1,"open\n2,b\n', "the row at byte 8 is not CSV"),
        ("id,text\n1,a,b\n", "has 3 fields, but the header has 2"),
        ("id,id\n1,2\n", "names a column twice"),
    ],
)
def test_bad_csv_is_named(run_job, tmp_path, text, message):
    with pytest.raises(JobFailed, match=f"input-1: .*{message}"):
        run_job(write_job(tmp_path, CSV_JOB), text)


OPTIONS_JOB = """
from pathlib import Path
TIMES = flow.Option("times", 1, "a factor")
STOP = flow.Option("stop", None, "words to leave out", parse=Path)

class Mapper(api.Mapper):
    def map(self, context):
        if not STOP.value or context.value not in STOP.value.read_text().split():
            context.emit(context.value, TIMES.value * 2)
"""


def test_options_are_typed_and_files_travel(run_job, tmp_path):
    job = write_job(tmp_path, OPTIONS_JOB)
    (tmp_path / "stop.txt").write_text("b")
    assert run_job(job, ["a", "b"]).lines == ["a\t2", "b\t2"]
    options = ["--times", "-4", "--stop", tmp_path / "stop.txt"]
    assert run_job(job, ["a", "b"], options=options).lines == ["a\t-8"]
    with pytest.raises(JobFailed, match="--times: 'x': not a whole number"):
        run_job(job, ["a"], options=["--times=x"])


def test_records_worked_out_by_the_steps_can_be_the_output(run_job, tmp_path):
    steps = """
    def steps(job):
        counts = job.step(job.inputs[1], Mapper, Reducer)
        job.write_records([("distinct", len(list(counts))), (None, ("a", 1.5))])
    """
    result = run_job(write_job(tmp_path, WORDS, SUM, steps), ["x"], ["a b a"])
    assert result.lines == ["distinct\t2", "a\t1.5"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("job.step(job.input, Mapper)", "wrote no output"),
        ("job.write(job.step(job.input, Mapper, side=lambda: 1))", "cannot be sent to its tasks"),
        ("job.write(job.input); raise flow.JobError('no rows')", "failed: no rows\n"),
        ("list(job.input)", "Only a step's output can be read"),
    ],
)
def test_mistakes_in_steps_fail_the_job(run_job, tmp_path, body, message):
    with pytest.raises(JobFailed, match=message):
        run_job(write_job(tmp_path, WORDS, f"def steps(job):\n    {body}"), ["a"])
