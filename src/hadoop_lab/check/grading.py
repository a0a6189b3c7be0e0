"""Grades one job, or a folder of submissions, against a file of expected records."""

import codecs
import csv
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TextIO

from hadoop_lab.check import records, runs, submissions, variations
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError
from hadoop_lab.submit import local_files
from hadoop_lab.submit.request import Request
from hadoop_lab.task.text import from_bytes

PASS, FAILED = "pass", "failed"
MOST_JOBS = 10  # in one submission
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


@dataclass(frozen=True)
class Grader:
    home: Home
    request: Request  # its job is one submission, or the folder of them
    expected: list[str]
    tolerance: float
    time_limit: float

    def grades(self, own_files: Iterable[Path]) -> Iterator[Grade]:
        """One after another, so that each has the machine for its time."""
        words, job = self.request.words, self.request.job
        _require_input(words)
        if not os.path.lexists(job):  # a library job
            yield self._of_job(job, job)
            return
        with tempfile.TemporaryDirectory(prefix="hlab-check-") as scratch:
            named = Path(os.path.abspath(job))
            for entry in submissions.listed(named, [*own_files, *map(Path, words)], Path(scratch)):
                yield self._of_entry(entry)

    def _of_entry(self, entry: Path) -> Grade:
        with tempfile.TemporaryDirectory(prefix="hlab-check-") as scratch:
            try:
                jobs = submissions.jobs_in(entry, Path(scratch))
            except (LabError, OSError, ValueError) as fault:
                jobs, grades = [], [Grade(entry.name, FAILED, "", "", str(fault))]
            if len(jobs) > MOST_JOBS:
                reason = f"It holds {len(jobs)} jobs. Grade it as a folder of submissions"
                grades = [Grade(entry.name, FAILED, "", "", reason)]
            elif jobs:
                grades = [self._of_job(job.name, str(job)) for job in jobs]
        worst = next((grade for grade in grades if grade.result != PASS), grades[0])
        detail = re.sub(rf"{re.escape(scratch)}/?|-unpacked\b", "", worst.detail)
        if len(grades) > 1:
            each = ", ".join(f"{grade.submission} ({grade.result})" for grade in grades)
            detail = f"It holds {len(grades)} jobs: {each}. {detail}".strip()
        return worst._replace(submission=entry.name, detail=detail)

    def _of_job(self, name: str, job: str) -> Grade:
        request = self.request._replace(job=job)
        usual = self._of_run(name, request)
        if usual.result != PASS:
            return usual
        # Backwards, as a wrong combiner also shows with smaller splits, which says less.
        for title, varied, lesson in reversed(list(variations.of(request))):
            if (grade := self._of_run(name, varied)).result != PASS:
                detail = f"With {title}: {grade.detail.rstrip('.')}. {lesson}"
                return grade._replace(seconds=usual.seconds, detail=detail)
        return usual

    def _of_run(self, name: str, request: Request) -> Grade:
        run = runs.run(self.home, request, self.time_limit)
        seconds = f"{run.seconds:.1f}"
        if run.status is None:
            return Grade(name, "timeout", seconds, "", f"Stopped after {self.time_limit:g} s")
        if run.status:
            reason = _in_one_line(run.error) or f"It ended with code {run.status}"
            return Grade(name, FAILED, seconds, "", reason)
        if found := records.differences(*_comparable(self.expected, run.lines), self.tolerance):
            key, wanted, got = map(records.show, ([found[0].key], found[0].left, found[0].right))
            return Grade(name, "wrong", seconds, str(len(found)), f"{key}: {got}, not {wanted}")
        return Grade(name, PASS, seconds, "0", "")


def _require_input(words: Sequence[str]) -> None:
    paths = [word for word in words[-1:] if not word.startswith("-")]
    if paths and not any(local_files.find(paths[0], glob, 1).matched for glob in (False, True)):
        has_option = len(words) > 1 and words[-2].startswith("-")
        if not has_option and "," not in paths[0]:
            raise LabError(f"There is no input {paths[0]} on this machine, so nothing was graded")


def _in_one_line(error: str) -> str:
    """What was being done, and the exception."""
    lines = error.splitlines()
    raised = [line for line in lines if re.match(r"[\w.]*(Error|Exception)\b", line)]
    is_old = " is Python 2, " in error
    chosen = [*lines[:1], *(raised or lines)[-1:], *["(it is Python 2)"] * is_old]
    return " ".join(dict.fromkeys(chosen))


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
