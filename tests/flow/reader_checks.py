"""A reader gives the same on any pieces, by column or by row, and reads each byte a few times.

test_readers.py runs these on the jobs' Python.
"""

import random
import re

import pytest

from hadoop_lab import flow
from hadoop_lab.flow import blocks, survey
from hadoop_lab.flow.tables import graphs, memo, plain_rows, rows
from tests.flow import messy
from tests.flow.reading import Reading

STAFF = messy.TABLES[0]


@pytest.fixture(autouse=True)
def always_surveyed(monkeypatch):
    monkeypatch.setattr(survey, "_SMALL_FILE", -1)


def test_any_pieces_give_the_whole_files_records(monkeypatch):
    monkeypatch.setattr(rows, "QUOTED_LINE_LIMIT", 4)
    monkeypatch.setattr(survey, "_FIRST_LINES", 3)
    repeated = 0
    for seed in range(120):
        reader, files = messy.case(rng := random.Random(seed))
        expected = (whole := Reading(files)).outcome(reader)
        with monkeypatch.context() as patch:
            patch.setattr(survey, "_RUN_UP", rng.choice([1, 10, 100]))
            patch.setattr(blocks, "_LINES", rng.choice([1, 3, 20]))
            cut = Reading(files, rng.randint(20, 200))
            assert cut.outcome(reader) == expected, seed
        skipped = {note for note in whole.notes if note.startswith("Skipped")}
        assert skipped <= set(cut.notes) or len(skipped) > 3, seed
        repeated += cut.surveys > 1
    assert repeated, "no guess was wrong, so the check of the guesses went untested"


def test_columns_give_what_rows_give(monkeypatch):
    for seed in range(200):
        reader, files = messy.case(random.Random(-seed))
        quick, careful = Reading(files), Reading(files)
        with monkeypatch.context() as patch:
            patch.setattr(plain_rows.PlainRows, "records", lambda *_: None)
            patch.setattr(graphs, "_NUMBERED", re.compile("(?!)"))
            expected = careful.outcome(reader)
        with monkeypatch.context() as patch:
            patch.setattr(memo, "_FEW_CELLS", [-1, 1000][seed % 2])
            assert (quick.outcome(reader), quick.notes) == (expected, careful.notes), seed


@pytest.mark.parametrize("reader", [STAFF, flow.Csv()], ids=["table", "csv"])
def test_cells_that_look_like_rows_are_not_taken_for_them(reader, monkeypatch):
    monkeypatch.setattr(survey, "_RUN_UP", 20)
    text = "name,team,pay\n" + ('Ada,"\n' + "Bo,Law,2\n" * 9 + '",1\n') * 9
    reading = Reading({"a": text.encode()}, 100)
    records, _ = reading.outcome(reader)
    assert [offset for _, offset, *_ in records] == list(range(14, len(text), 91))
    assert reading.surveys == 2


@pytest.mark.parametrize("reader", [STAFF, flow.Csv()], ids=["table", "csv"])
def test_more_pieces_do_not_read_the_file_again(reader):
    row = f'Ada,"{"long " * 100}\nteam",1\n'
    files = {"a": ("name,team,pay\n" + row * 16_000).encode()}
    reading = Reading(files, len(files["a"]) // 8)
    records, _ = reading.outcome(reader)
    assert len(records) == 16_000
    assert reading.bytes_read < 2.5 * len(files["a"])


def test_a_mapper_cannot_change_another_rows_list():
    reading = Reading({"a": b"name\nAda\nAda\n"})
    (*_, first), (*_, second) = reading.records(messy.TABLES[4])
    first["name"].clear()
    assert second["name"] == ["A", "d", "a"]
