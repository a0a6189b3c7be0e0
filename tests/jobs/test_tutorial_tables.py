"""The tutorials' own tables, against their printed or separately computed answers."""

import re

import pytest

from tests.jobs.answers import assert_same, rows_of

AS_PUBLISHED = {
    "wordcount": (["wordcount-apache/input"], "wordcount-apache/wordcount"),
    "inverted-index": (["inverted-index/input"], "inverted-index/index"),
    "max-salary": (["max-salary/salaries.txt"], "max-salary/max"),
    "longest-string": (["longest-string/strings.txt"], "longest-string/longest"),
    "student-marks": (["student-marks/students.jsonl"], "student-marks/totals"),
    "tags": (["tags/things.jsonl"], "tags/tags"),
    "join": (["dept-join/DeptName.txt", "dept-join/DeptStrength.txt"], "dept-join/join"),
    "unique-locations": (
        ["unique-locations/users.txt", "unique-locations/transactions.txt"],
        "unique-locations/locations",
    ),
    "yearly-usage": (["electricity/sample.txt"], "electricity/stated-mean-min-max"),
}


@pytest.mark.parametrize("job", AS_PUBLISHED)
def test_gives_the_expected_lines(run, tutorials, job):
    inputs, expected = AS_PUBLISHED[job]
    result = run(job, *(tutorials / each for each in inputs))
    assert sorted(result.lines) == (tutorials / f"{expected}.expected").read_text().splitlines()
    assert "Skipped" not in result.console


@pytest.mark.parametrize(
    ("job", "table", "options", "expected"),
    [
        ("wordcount", "combiner/input.txt", [], "wordcount"),
        ("wordcount", "wordcount-noll/input.txt", [], "wordcount"),
        ("yearly-usage", "visitors/visitors.txt", [], "stated-mean-min-max"),
        ("yearly-usage", "visitors/visitors.txt", ["--stated-above", 30], "above30"),
        ("yearly-usage", "electricity/sample.txt", ["--stated-above", 30], "above30"),
    ],
)
def test_other_forms(run_job, tutorials, job, table, options, expected):
    result = run_job(job, tutorials / table, options=options)
    assert (
        result.lines
        == (tutorials / table).with_name(f"{expected}.expected").read_text().splitlines()
    )


def check_age_bands(run, folder, table):
    result = run("salary-by-age", folder / f"{table}.txt")
    assert result.parts == {
        f"part-r-0000{n}": (folder / f"{table}.part-r-0000{n}.expected").read_bytes()
        for n in range(3)
    }


def test_salary_by_age(run, tutorials):
    check_age_bands(run, tutorials / "partitioner", "input")


def test_salary_by_age_of_the_displayed_table(run_job, tutorials):
    check_age_bands(run_job, tutorials / "partitioner", "display-table")


def test_group_by_initial(run, tutorials):
    result = run("group-by-initial", tutorials / "max-salary/salaries.txt")
    assert sorted(result.records) == [("g", "1"), ("k", "1"), ("m", "1"), ("s", "1")]


def test_tfidf(run, tutorials):
    result = run("tfidf", tutorials / "inverted-index/input")
    expected = rows_of(tutorials / "tfidf/banana-log10.expected")
    assert_same(result.records, expected, keys=2, abs=1e-6)


def test_mutual_friends(run_job, tutorials):
    result = run_job("mutual-friends", tutorials / "mutual-friends/friends.txt")
    expected = (tutorials / "mutual-friends/mutual.expected").read_text().splitlines()
    names = re.compile(r"\w").findall
    assert list(map(names, result.lines)) == list(map(names, expected))


def test_stats(run_job, tutorials):
    result = run_job("stats", tutorials / "stddev-median/employees.csv")
    expected = rows_of(tutorials / "stddev-median/n-median-ssd-psd.expected")
    assert_same([record[:5] for record in result.records], expected, abs=1e-4)
    assert result.counters["values"] == {"rows read": 6, "rows skipped": 1}


def test_unique_locations_takes_its_tables_in_either_order(run_job, tutorials):
    folder = tutorials / "unique-locations"
    result = run_job("unique-locations", folder / "transactions.txt", folder / "users.txt")
    assert result.lines == (folder / "locations.expected").read_text().splitlines()
