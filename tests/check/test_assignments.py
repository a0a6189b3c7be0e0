"""An assignment from its file to its gradebook, with the course's worked one."""

import csv
import io
import json
import shutil
import signal
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hadoop_lab.check import assignment_file, gradebook
from hadoop_lab.errors import MisuseError
from tests.check.conftest import read_table
from tests.check.test_check import COMBINER
from tests.check.test_submissions import hand_in
from tests.jobkit import SUM, WORDS, write_job
from tests.support import CHECKOUT

slow = pytest.mark.slow
WORKED = CHECKOUT / "docs" / "course" / "assignment"
FILE = WORKED / "assignment.toml"
CASE = '[[case]]\ninput_text = "b a b"\nexpected_text = "a 1\\nb 2"\n'


@pytest.fixture
def check(installed, tmp_path):
    return lambda *words: installed.hlab("check", *words, cwd=tmp_path, check=False)


@pytest.fixture
def grade(check, tmp_path):
    def rows(settings, files):
        hand_in(tmp_path, {"a.toml": settings.encode()})
        hand_in(tmp_path / "class", files)
        ended = check("class", "--assignment", "a.toml", "--results", "grades")
        assert (tmp_path / "grades" / "gradebook.csv").exists(), ended.stderr
        return read_table((tmp_path / "grades" / "gradebook.csv").read_text())

    return rows


def code(tmp_path, *parts):
    return write_job(tmp_path, *parts).read_bytes()


def test_the_worked_assignment(check, tmp_path):
    ended = check(WORKED / "submissions", "--assignment", FILE, "--roster", WORKED / "roster.csv")
    assert ended.returncode == 1 and ended.stdout in (CHECKOUT / "docs" / "grading.md").read_text()
    grades = tmp_path / "grades"
    rows = read_table((grades / "gradebook.csv").read_text()).values()
    assert [(row["student"][-1], row["points"], row["result"]) for row in rows] == [
        *(("1", "8", "wrong"), ("2", "0", "wrong"), ("3", "0", "wrong"), ("4", "10", "pass")),
        *(("5", "8", "failed"), ("6", "0", "failed"), ("7", "0", "failed"), ("8", "0", "missing")),
    ]
    assert "oslo: expected 4.0, got 3.0" in (grades / "feedback" / "student-02.html").read_text()
    assert "line 8, in map" in (grades / "feedback" / "student-06.html").read_text()
    assert "nuuk" in (grades / "summary.html").read_text()
    for_students = [*grades.glob("feedback/*"), *grades.glob("gradescope/*/*")]
    assert len(for_students) == 16
    assert not any(it in file.read_text() for file in for_students for it in ("nuuk", "frost"))
    results = json.loads((grades / "gradescope" / "student-05" / "results.json").read_text())
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 8
    assert [(it["max_score"], it["status"], it["visibility"]) for it in results["tests"]][1:3] == [
        (3, "passed", "visible"),
        (2, "failed", "after_published"),
    ]


def test_students_run_the_handout_with_the_same_command(check, tmp_path):
    assert check("--assignment", FILE, "--handout", "out").returncode == 0
    given = b"".join(it.read_bytes() for it in (tmp_path / "out").rglob("*") if it.is_file())
    assert not any(secret in given for secret in (b"nuuk", b"frost", b"solution", b"pydoop.map"))
    shutil.copy(WORKED / "submissions" / "student-05.py", tmp_path / "out" / "mean.py")
    ended = check("out", "--assignment", "out/assignment.toml")
    assert (ended.returncode, ended.stdout.splitlines()[-1]) == (0, "8 of 8 points"), ended
    assert not (tmp_path / "grades").exists()


@pytest.mark.parametrize(
    "original",
    ["wordcount", *(pytest.param(it, marks=slow) for it in ("streaming-wordcount", "join"))],
)
def test_a_new_assignment_passes_its_own_solution(installed, check, tmp_path, original):
    installed.hlab("new", "lab", "--assignment", "--from", original, cwd=tmp_path)
    ended = check("lab/solution", "--assignment", "lab/assignment.toml", "--one", "--results", ".")
    assert (ended.returncode, ended.stdout.splitlines()[-1:]) == (0, ["10 of 10 points"]), ended
    assert json.loads((tmp_path / "results.json").read_text())["score"] == 10


def test_the_results_may_go_beside_the_submissions(check, tmp_path):
    hand_in(tmp_path, {"a.toml": CASE.encode(), "class/a.py": code(tmp_path, WORDS, SUM)})
    assert check("class", "--assignment", "a.toml", "--results", ".").returncode == 0


def test_a_badly_saved_expected_file_is_pointed_out(check, tmp_path):
    hand_in(tmp_path, {"in": b"b a b", "commas": b"a,1\nb,2\n", "empty": b"\r\n"})
    hand_in(tmp_path / "class", dict.fromkeys(("a.py", "b.py"), code(tmp_path, WORDS, SUM)))
    assert "Nobody passed, and 2 agree" in check("class", "in", "--expect", "commas").stderr
    (tmp_path / "a.toml").write_text('[[case]]\ninput = "in"\nexpected = "empty"')
    assert "empty is empty" in check("class", "--assignment", "a.toml").stderr


def test_options_files_order_and_tolerance(grade, tmp_path):
    scaled = """
    scale = flow.Option("scale", 1.0, "")
    class Reducer(api.Reducer):
        def reduce(self, context):
            more = float(open("more").read())
            context.emit(context.key, sum(context.values) * scale.value + more)
    """
    hand_in(tmp_path, {"more": b"0.004"})
    settings = """
    options = "--scale 0.5"
    files = ["more"]
    [[case]]
    name = "near"
    input_text = "b a b"
    expected_text = "b 1.0\\na 0.5"
    absolute_tolerance = 0.01
    """
    near = settings.partition("[[case]]")[2]
    settings += f"[[case]]{near.replace('near', 'ordered')}ordered = true\n"
    settings += f"[[case]]{near.replace('near', 'exact').replace('0.01', '0')}"
    (row,) = grade(settings, {"job.py": code(tmp_path, WORDS, scaled), "more": b"7"}).values()
    assert [row[f"{name} (1)"] for name in ("near", "ordered", "exact")] == ["1", "0", "0"], row
    assert row["detail"].endswith("out of order. Line 1: expected b 1.0, got a 0.504")


def test_a_forged_counter_meets_no_requirement(grade, tmp_path):
    group, name = "org.apache.hadoop.mapreduce.TaskCounter", "COMBINE_INPUT_RECORDS"
    forged = f"context.increment_counter(context.get_counter({group!r}, {name!r}), 1); context.emit"
    reports = f"echo reporter:counter:{group},{name},1 >&2; printf 'a\\t1\\nb\\t2\\n'"
    files = {
        "honest.py": code(tmp_path, WORDS, SUM, COMBINER),
        "forged.py": code(tmp_path, WORDS.replace("context.emit", forged), SUM),
        "script/mapper.sh": reports.encode(),
    }
    settings = f'{CASE}[[requirement]]\nname = "combines"\ncounter = "{name}"\nat_least = 1'
    earned = {name: row["combines (1)"] for name, row in grade(settings, files).items()}
    assert earned == {"honest.py": "1", "forged.py": "0", "script": "0"}


def test_a_students_words_stay_text(grade, tmp_path):
    files = {
        "=1+1.py": code(tmp_path, WORDS.replace("word, 1", "'<script>\\x1b[2J', 1"), SUM),
        "<b>.py": b"raise ValueError('<script>')",
        "+b.py": b"",
    }
    rows = grade(CASE, files)
    assert sorted(rows) == ["'+b.py", "'=1+1.py", "<b>.py"]
    pages = [it.read_text() for it in (tmp_path / "grades").rglob("*.html")]
    assert len(pages) == 4 and sum("&lt;script&gt;" in page for page in pages) == 3
    assert not any(it in page for page in pages for it in ("<script", "<b>", "\x1b"))


@settings(derandomize=True, deadline=None)
@given(st.text('=+-@;,"\t\r\n a'))
def test_no_cell_is_a_formula_under_either_delimiter(text):
    gradebook.write_csv([[text, "wrong", text]], file := io.StringIO())
    for delimiter in ",;":
        (row,) = csv.reader(io.StringIO(file.getvalue(), newline=""), delimiter=delimiter)
        assert not any(cell.strip().startswith(gradebook.FORMULA_STARTS) for cell in row)


def test_a_cell_like_a_formula_gets_a_quote():
    gradebook.write_csv([["=a", " +a", "\t@a", "x;-a", "\uff1da", "a\n=b"]], text := io.StringIO())
    assert text.getvalue() == "'=a,' +a,' @a,x;'-a,'\uff1da,a =b\r\n"


@slow
def test_an_interrupted_run_keeps_its_grades(installed, check, tmp_path):
    right = code(tmp_path, WORDS, SUM)
    hand_in(tmp_path, {"a.toml": CASE.encode(), "class/quick.py": right})
    hand_in(tmp_path, {"class/stuck.py": b"import time; time.sleep(600)\n" + right})
    words = [sys.executable, "-m", "hadoop_lab", "check", "class", "--assignment", "a.toml"]
    with subprocess.Popen(words, cwd=tmp_path, env=installed.env, stderr=subprocess.PIPE) as grader:
        assert grader.stderr.readline() == b"[1/2] quick.py: pass\n"
        grader.send_signal(signal.SIGTERM)
        assert b"1 of 2 not graded" in grader.stderr.read() and grader.wait() == 130
    before = read_table((book := tmp_path / "grades" / "gradebook.csv").read_text())
    assert [(it["points"], it["result"]) for it in before.values()] == [
        ("1", "pass"),
        ("", "not graded"),
    ]
    hand_in(tmp_path, {"class/stuck.py": b"# fixed\n" + right})
    again = check("class", "--assignment", "a.toml")
    assert again.returncode == 0 and "had graded: 1" in again.stderr
    assert read_table(book.read_text())["quick.py"] == before["quick.py"]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        (
            f'solution = "{WORKED}/submissions/student-02.py"\n'
            f'[[case]]\ninput = "{WORKED}/cases/one-station.txt"',
            "combiner twice",
        ),
        ('[[case]]\ninput = "."\nexpected_text = ""', "which every submission could then read"),
        (f'files = "a.toml"\n{CASE}', "would give every submission"),
        (CASE, "gradebook.csv that hlab check did not write"),
    ],
)
def test_what_would_spoil_the_grades_is_refused_first(check, tmp_path, settings, reason):
    hand_in(tmp_path, {"a.toml": settings.encode(), "grades/gradebook.csv": b"mine"})
    more = () if settings == CASE else ("--results", "other")
    ended = check(WORKED / "submissions", "--assignment", "a.toml", *more)
    assert ended.returncode == 1 and reason in ended.stderr
    assert (tmp_path / "grades" / "gradebook.csv").read_bytes() == b"mine"
    assert not (tmp_path / "other").exists()


def test_all_faults_of_the_file_are_listed_at_once(tmp_path):
    (file := tmp_path / "a.toml").write_text(
        '\ufefftolerence = 0.1\r\n[[case]]\r\nname = "a"\r\ninput = "absent"\r\npoints = "2"\r\n'
        'visible = false\r\nsolution = "x"\r\n[[case]]\r\nexpected_text = ""\r\n'
        '[[requirement]]\r\ncase = "b"\r\ncounter = "Combine input records"\r\n'
    )
    with pytest.raises(MisuseError) as raised:
        assignment_file.load(file, tmp_path)
    for said in (
        *("Did you mean tolerance?", "points in case 1 is '2'", "Move it above the first"),
        *("'absent' is not in", "add --visible", "'a' has no answer", "'case 2' has no input"),
        *("one of at_least", "names no case: 'b'", "Did you mean COMBINE_INPUT_RECORDS?"),
    ):
        assert said in str(raised.value)
