"""A table's answer depends on its rows alone: not on their order, the splits or the files."""

import dataclasses
import random
import re
from itertools import pairwise

import pytest

from hadoop_lab import assets
from hadoop_lab.local.testing import JobFailed
from tests.jobkit import SPLIT_SIZE, here_and_on_cluster
from tests.jobs.forms import HEADERS, UNFIT, Saved, sample

LINE_JOBS = ["student-marks", "tags", "mutual-friends", "weblog"]
OPTIONS = {job: ["--iterations", 1] for job in ("pagerank", "kmeans", "logistic-regression")}
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))]
PAY = ["--group", "team", "--value", "pay"]


def tables_of(job):
    if job not in LINE_JOBS:
        return [sample(job, name) for name in HEADERS[job]]
    (file,) = (assets.JOBS / job / "sample").iterdir()
    return [Saved(None, [[line] for line in file.read_text().splitlines()])]


def spoil(cell, rng, numbers):
    """Write a cell in a way that only other rows can explain, if any can."""
    if re.fullmatch(r"-?[\d.]{1,7}", cell):
        return rng.choice(numbers)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", cell):
        return rng.choice(["03/04/2024", "23/04/2024"])
    return re.sub(r"[A-Za-z]{2,}", lambda word: rng.choice([word[0], word[0].upper()]), cell)


def outcome(run_job, job, inputs, **settings):
    """The records, or the option that the stop names."""
    try:
        return sorted(run_job(job, *inputs, options=OPTIONS.get(job, []), **settings).lines)
    except JobFailed as stop:
        (option,) = set(re.findall(r"-D (hlab\.table\.\w+)", str(stop)))
        return option


def files_of(job, table, rng, count):
    rows = rng.sample(table.rows, len(table.rows))
    cuts = [0, *sorted(rng.sample(range(1, len(rows)), count - 1)), len(rows)]
    parts = [rows[start:end] for start, end in pairwise(cuts)]
    if job in LINE_JOBS:
        return {f"part{n}": [line for (line,) in part] for n, part in enumerate(parts)}
    return {f"part{n}": bytes(dataclasses.replace(table, rows=p)) for n, p in enumerate(parts)}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("job", [*HEADERS, *LINE_JOBS])
def test_any_arrangement_of_the_rows(run_job, job, seed):
    rng, tables = random.Random(f"{job} {seed}"), tables_of(job)
    numbers = rng.choice([["1,200", "2,5"], ["1.200", "0.1", "n/a"], ["1,200", "1.200", "?"]])
    for table in tables:
        rows = table.rows * (1 + 240 // len(table.rows) * (table is tables[0]))
        table.rows = [
            [spoil(c, rng, numbers) if rng.random() < 0.05 else c for c in r] for r in rows
        ]
        table.separator = rng.choice("\t;,")
        if "no header" not in UNFIT.get(job, ()) and rng.random() < 0.5:
            table.header = None
    whole = [files_of(job, table, rng, 1) for table in tables]
    shuffled = [files_of(job, table, rng, 1) for table in tables]
    divided = [files_of(job, table, rng, 3) for table in tables]
    expected = outcome(run_job, job, whole)
    assert expected
    assert outcome(run_job, job, shuffled, properties={SPLIT_SIZE: 1500}) == expected
    assert outcome(run_job, job, divided, reducers=2, properties={SPLIT_SIZE: 3000}) == expected


@here_and_on_cluster
def test_a_decimal_mark_is_settled_by_all_the_rows(run_job, on_cluster):
    head, plain, telling = ["team\tpay"], ["A\t100"] * 250, ["B\t1,5", "B\t2,5"]
    doubtful = ["C\t1,200"]
    for files in (
        {"early": head + telling + doubtful + plain},
        {"late": head + doubtful + plain + telling},
        {"first": head + doubtful + plain, "second": head + telling, "empty": ""},
    ):
        result = run_job("stats", files, options=PAY, on_cluster=on_cluster)
        medians = {group: median for group, _, median, *_ in result.records}
        assert medians == {"A": "100", "B": "2", "C": "1.2"}


@pytest.mark.parametrize("others", [["B\t7"], ["B\t1,5", "B\t2.5"]], ids=["silent", "divided"])
def test_a_decimal_mark_that_no_file_settles_is_asked_for(run_job, others):
    files = {"a": ["team\tpay", *others], "b": ["team\tpay", "A\t1", "C\t1,200"]}
    with pytest.raises(JobFailed, match=r"b: line 3, .* 1,200 could .*hlab.table.decimal=point"):
        run_job("stats", files, options=PAY)


def test_spellings_are_merged_between_files(run_job):
    files = {"a": ["toys\t1"], "b": ["Toys\t2", "Toys\t3"], "c": ["TOYS.\t4", "Maps\t5"]}
    assert [row[:2] for row in run_job("stats", files).records] == [("Maps", "1"), ("Toys", "4")]


def test_a_file_without_the_header_of_the_others_is_not_read_by_position(run_job):
    files = {"a": ["salary\tname", "5\t101"], "b": ["9\t102"]}
    with pytest.raises(JobFailed, match="b: another file's columns are not the same"):
        run_job("max-salary", files)


def test_an_image_cannot_be_divided(run_job):
    with pytest.raises(JobFailed, match="Give one file"):
        run_job("smooth", {"top": ["1 2 3"], "bottom": ["4 5 6"]})
