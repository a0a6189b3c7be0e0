"""Grades one job, or a folder of submissions, against a file of expected records."""

import codecs
import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

from hadoop_lab.check import records, runs
from hadoop_lab.cluster.home import Home
from hadoop_lab.errors import LabError
from hadoop_lab.submit import job_files, local_files
from hadoop_lab.submit.request import Request
from hadoop_lab.task.text import from_bytes

PASS = "pass"
# A spreadsheet would run a cell that starts with one of these.
FORMULA_STARTS = ("=", "+", "-", "@")


class Grade(NamedTuple):
    submission: str
    result: str  # pass, wrong, failed or timeout
    seconds: str
    keys_wrong: str
    detail: str


def read_expected(file: Path) -> list[str]:
    content = file.read_bytes()
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise LabError(f"{file} is UTF-16 text. Save it as UTF-8")
    lines = content.removeprefix(codecs.BOM_UTF8).splitlines()
    return list(map(from_bytes, lines))


def submissions(job: str) -> list[str]:
    """A folder is one job if it has a main file, and no other that starts a job."""
    folder = Path(job)
    if not folder.is_dir():
        return [job]
    entries = sorted(it for it in folder.iterdir() if not it.name.startswith((".", "_")))
    files = [entry for entry in entries if entry.suffix == ".py" and entry.is_file()]
    if job_files.named_main_file(folder) and sum(map(job_files.starts_a_job, files)) <= 1:
        return [job]
    found = [it for it in entries if it in files or (it.is_dir() and any(it.glob("*.py")))]
    return [str(entry.absolute()) for entry in found] or [job]


def grade(
    home: Home, request: Request, expected: list[str], tolerance: float, time_limit: float
) -> Iterator[Grade]:
    """One after another, so that each has the machine for its time."""
    paths = [word for word in request.words[-1:] if not word.startswith("-")]
    if paths and not any(local_files.find(paths[0], glob, 1).matched for glob in (False, True)):
        has_option = len(request.words) > 1 and request.words[-2].startswith("-")
        if not has_option and "," not in paths[0]:
            raise LabError(f"There is no input {paths[0]} on this machine, so nothing was graded")
    for job in submissions(request.job):
        run = runs.run(home, request._replace(job=job), time_limit)
        name, seconds = Path(job).name, f"{run.seconds:.1f}"
        if run.status is None:
            yield Grade(name, "timeout", seconds, "", f"Stopped after {time_limit:g} s")
        elif run.status:
            lines = run.error.splitlines() or [f"It ended with code {run.status}"]
            yield Grade(name, "failed", seconds, "", " ".join(dict.fromkeys([lines[0], lines[-1]])))
        elif found := records.differences(*_comparable(expected, run.lines), tolerance):
            key, wanted, got = map(records.show, ([found[0].key], found[0].left, found[0].right))
            yield Grade(name, "wrong", seconds, str(len(found)), f"{key}: {got}, not {wanted}")
        else:
            yield Grade(name, PASS, seconds, "0", "")


def _comparable(expected: list[str], written: list[str]) -> tuple[list[str], list[str]]:
    """Blank lines and trailing spaces are an editor's; so are spaces, in a file with no tab."""
    has_tabs = any("\t" in line for line in expected)

    def tidy(lines: list[str]) -> list[str]:
        return [it.rstrip() if has_tabs else "\t".join(it.split()) for it in lines if it.strip()]

    return tidy(expected), tidy(written)


def write_csv(grades: Iterable[Grade], file: TextIO) -> None:
    def as_text(cell: str) -> str:
        cell = "".join(c if c.isprintable() else " " for c in cell[:500])
        # A spreadsheet set to semicolons splits there too.
        parts = (
            f"'{it}" if it.lstrip(' "').startswith(FORMULA_STARTS) else it for it in cell.split(";")
        )
        return ";".join(parts)

    writer = csv.writer(file)
    writer.writerow(Grade._fields)
    writer.writerows(map(as_text, row) for row in grades)
