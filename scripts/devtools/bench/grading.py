"""Grading a class, against its jobs' own processor time; and hlab check on one core and on two."""

import csv
import os
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from devtools.bench.contender import Command
from devtools.bench.trial import Trial
from hadoop_lab.cluster.base import hardware

assert sys.platform == "linux"

JOB = Path(__file__).with_name("jobs") / "count.py"
SUBMISSIONS, CASES_EACH, CASE_LINES = 100, 5, 200
CHECKED_TIMES = 4  # the three books, for 15 MB

_own_times: list[float] = []


def write_class(folder: Path, text: bytes, submissions: int = SUBMISSIONS) -> Command:
    """Gives the command that grades it. All are right, so that each runs every variation."""
    lines, settings = text.splitlines(keepends=True), [f'solution = "{JOB.name}"']
    (folder / JOB.name).write_bytes(JOB.read_bytes())
    for number in range(CASES_EACH):
        own = lines[number * CASE_LINES : (number + 1) * CASE_LINES]
        (folder / f"{number}.txt").write_bytes(b"".join(own))
        settings.append(f'[[case]]\ninput = "{number}.txt"')
    (folder / "assignment.toml").write_text("\n".join(settings))
    (folder / "class").mkdir()
    for number in range(submissions):
        (folder / "class" / f"student-{number:03}.py").write_text(f"# {number}\n{JOB.read_text()}")
    options: Command = ["--assignment", folder / "assignment.toml", "--results", folder / "grades"]
    return ["hlab", "check", folder / "class", *options]


def own_seconds(folder: Path) -> float:
    """The processor time inside the sandboxes, as the gradebook has it."""
    with (folder / "grades" / "gradebook.csv").open(encoding="utf-8-sig") as file:
        return sum(float(row["cpu_seconds"]) for row in csv.DictReader(file))


def _grading(trial: Trial) -> float:
    with tempfile.TemporaryDirectory() as folder:
        seconds = trial.seconds_for(write_class(Path(folder), _books(trial)))
        _own_times.append(own_seconds(Path(folder)) / hardware.cores())
    return seconds


def _books(trial: Trial) -> bytes:
    books = sorted(trial.inputs.get("books").iterdir())
    return "".join(book.read_text("utf-8-sig") for book in books).encode()


def _check_on(cores: int) -> Callable[[Trial], float]:
    def case(trial: Trial) -> float:
        chosen = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
        with tempfile.TemporaryDirectory() as folder:
            (text := Path(folder, "books.txt")).write_bytes(_books(trial) * CHECKED_TIMES)
            return trial.seconds_for(["taskset", "-c", chosen, "hlab", "check", JOB, text])

    return case


CASES: dict[str, Callable[[Trial], float]] = {
    "grading": _grading,
    "jobs-own-time": lambda _: statistics.median(_own_times),  # of those very runs
    "check": _check_on(2),
    "check-one-core": _check_on(1),
}
