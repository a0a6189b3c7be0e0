"""Comparing a job's output with values that were worked out elsewhere."""

import pytest


def rows_of(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]


def assert_same(records, expected, keys=1, **tolerance):
    """The same rows in any order, with numbers compared as numbers."""

    def ordered(rows):
        return sorted(rows, key=lambda row: [str(field) for field in row[:keys]])

    records, expected = ordered(records), ordered(map(list, expected))
    assert len(records) == len(expected) > 0
    for record, row in zip(records, expected, strict=True):
        assert list(record[:keys]) == [str(field) for field in row[:keys]]
        wanted = pytest.approx(list(map(float, row[keys:])), **(tolerance or {"rel": 1e-9}))
        assert list(map(float, record[keys:])) == wanted, record


def report(result, name):
    return [record[1:] for record in result.records if record[0] == name]
