import csv
import io

import pytest

from hadoop_lab import assets
from hadoop_lab.check.records import differences
from tests.jobkit import SUM, WORDS, write_job
from tests.jobs.test_catalog import PYDOOP_JOBS

PAIRS = """
class Mapper(api.Mapper):
    def map(self, context):
        key, value = context.value.split()
        context.emit(key, float(value))
"""
MEAN = """
class Reducer(api.Reducer):
    def reduce(self, context):
        values = list(context.values)
        context.emit(context.key, sum(values) / len(values))
"""
COMBINER = "class Combiner(Reducer): pass"
FIRST = SUM.replace("sum(context.values)", "next(context.values)")
TOTAL_AT_THE_END = """
class Reducer(api.Reducer):
    def __init__(self, context):
        self.context, self.keys = context, 0
    def reduce(self, context):
        self.keys += 1
    def close(self):
        self.context.emit("keys", self.keys)
"""
SKIPS_A_HEADER = """
class Mapper(api.Mapper):
    is_first = True
    def map(self, context):
        if not self.is_first:
            context.emit("rows", 1)
        self.is_first = False
"""
COUNTS_VALUES = SUM.replace("sum(context.values)", "len(list(context.values))")


@pytest.fixture
def check(installed, tmp_path):
    (tmp_path / "in").write_text("".join(f"{'ab'[n % 2]} {n * n / 10}\n" for n in range(20)))
    return lambda *arguments: installed.hlab("check", *arguments, cwd=tmp_path, check=False)


@pytest.mark.parametrize(
    ("parts", "differing"),
    [
        ((PAIRS, SUM, COMBINER), set()),  # floats add up a little differently in each order
        ((PAIRS, MEAN), set()),
        ((PAIRS, MEAN, COMBINER), {"smaller splits", "the combiner twice"}),
        ((PAIRS, TOTAL_AT_THE_END), {"3 reducers"}),
        ((SKIPS_A_HEADER, SUM), {"smaller splits"}),
        ((WORDS, COUNTS_VALUES, COMBINER), {"smaller splits", "no combiner"}),
    ],
)
def test_each_mistake_shows_under_its_own_variation(check, tmp_path, parts, differing):
    ended = check(write_job(tmp_path, *parts), "in")
    found = {line[9:] for line in ended.stdout.splitlines() if line.startswith("DIFFERS")}
    assert (ended.returncode, found) == (bool(differing), differing), ended.stderr


def test_a_key_is_shown_with_both_values(check, tmp_path):
    shown = check(write_job(tmp_path, PAIRS, FIRST), "in").stdout
    assert "DIFFERS  values reversed\n    a: 0.0 usually, but 32.4 here" in shown


def test_a_job_that_fails_shows_its_traceback(check, tmp_path):
    ended = check(write_job(tmp_path, PAIRS.replace("float", "int"), SUM), "in")
    assert (ended.returncode, "ValueError" in ended.stderr) == (1, True)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name not in ("stats", "top-n", "join")))
        for name in PYDOOP_JOBS
    ],
)
def test_every_library_job_passes(check, name):
    ended = check(name, assets.JOBS / name / "sample")
    assert (ended.returncode, ended.stdout.count("same ")) == (0, 6), ended.stdout + ended.stderr


def test_floats_have_a_tolerance_and_counts_none():
    assert not differences(["a\t0.3", "1.0\t(2, 1e-12)"], ["1\t(2, 0.0)", "a\t0.30000000004"], 1e-6)
    assert differences(["a\t10000001", "b\t1"], ["a\t10000002", "b\t1", "b\t1"], 1e-6) == [
        ("a", ["10000001"], ["10000002"]),
        ("b", [], ["1"]),
    ]


@pytest.mark.parametrize(
    "saved",
    [pytest.param("b\t10\na\t10\n", marks=pytest.mark.slow), "\ufeffb 10\r\na   10 \r\n\r\n"],
)
def test_a_folder_of_submissions_is_graded(check, tmp_path, saved):
    keys = WORDS.replace(".split()", ".split()[:1]")
    jobs = {
        "right.py": (keys, SUM),
        "folder/job.py": (keys, SUM, COMBINER),
        "=cmd.py": (keys.replace("word, 1", "word, 2"), SUM),
        "crash.py": (keys.replace("word, 1", "word, 1 / 0"), SUM),
        "hog.py": (keys.replace("word, 1", "word, bytearray(3 << 30)"), SUM),
        "loop.py": (keys.replace("context.emit(word, 1)", "while True: pass"), SUM),
    }
    (tmp_path / "class" / "folder").mkdir(parents=True)
    for name, parts in jobs.items():
        write_job(tmp_path, *parts).rename(tmp_path / "class" / name)
    (tmp_path / "expected").write_bytes(saved.encode())
    ended = check("class", "in", "--expect", "expected", "--time-limit", "8")
    rows = {row["submission"]: row for row in csv.DictReader(io.StringIO(ended.stdout))}
    assert ended.returncode == 1
    assert {name: row["result"] for name, row in rows.items()} == {
        **{"right.py": "pass", "folder": "pass", "'=cmd.py": "wrong"},
        **{"crash.py": "failed", "hog.py": "failed", "loop.py": "timeout"},
    }
    assert rows["'=cmd.py"]["detail"] == "a: expected 10, got 20"
    assert "ZeroDivisionError" in rows["crash.py"]["detail"]
    assert check("class/folder", "in", "--expect", "expected", "--csv", "one.csv").returncode == 0
    assert "folder,pass" in (tmp_path / "one.csv").read_text()
