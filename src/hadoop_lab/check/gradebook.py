"""Grades as points, and as tables that a spreadsheet opens safely."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TextIO

from hadoop_lab.check import records
from hadoop_lab.check.assignment import Assignment
from hadoop_lab.check.grading import Grade
from hadoop_lab.check.roster import Row
from hadoop_lab.check.verdicts import PASS, Verdict

MISSING = Verdict("missing", "nothing handed in", "Nothing was handed in")
NOT_GRADED = Verdict("not graded", "not graded", "The grading was interrupted")
# A spreadsheet would run a cell that starts with one of these.
FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


class Mark(NamedTuple):
    name: str
    most: float
    is_visible: bool
    verdict: Verdict

    @property
    def points(self) -> float:
        return self.most if self.verdict.result == PASS else 0


class Entry(NamedTuple):
    """One line of the gradebook."""

    row: Row
    marks: list[Mark]
    fault: Verdict | None

    @classmethod
    def of(cls, assignment: Assignment, row: Row, grade: Grade | None) -> "Entry":
        shown = {case.name: case.is_visible for case in assignment.cases}
        parts = [(it.name, it.points, it.is_visible) for it in assignment.cases]
        parts += [(it.name, it.points, shown[it.case]) for it in assignment.requirements]
        absent = NOT_GRADED if row.submission else MISSING
        found, fault, _ = grade or Grade([absent] * len(parts), absent)
        return cls(row, [Mark(*part, it) for part, it in zip(parts, found, strict=True)], fault)

    @property
    def name(self) -> str:
        return self.row.submission.name if self.row.submission else ""

    @property
    def is_graded(self) -> bool:
        return self.fault != NOT_GRADED

    @property
    def points(self) -> float:
        return round(sum(mark.points for mark in self.marks), 6)

    @property
    def most(self) -> float:
        return round(sum(mark.most for mark in self.marks), 6)

    @property
    def worst(self) -> Mark:
        return next((it for it in self.marks if it.verdict.result != PASS), self.marks[0])


def number(points: float) -> str:
    return f"{points:.10g}"


def one_case_table(entries: Iterable[Entry]) -> list[list[str]]:
    table = [["submission", "result", "seconds", "keys_wrong", "detail"]]
    for entry in entries:
        verdict = entry.worst.verdict
        seconds = "" if verdict.seconds is None else f"{verdict.seconds:.1f}"
        wrong = "" if verdict.keys_wrong is None else str(verdict.keys_wrong)
        detail = f"{entry.row.note} {verdict.line}".strip()
        table.append([entry.name or entry.row.student.name, verdict.result, seconds, wrong, detail])
    return table


def table(entries: Sequence[Entry]) -> list[list[str]]:
    start, end = (
        ["student", "id", "submission", "points", "out_of", "result"],
        ["cpu_seconds", "detail"],
    )
    own = [f"{mark.name} ({number(mark.most)})" for mark in entries[0].marks]
    lines = [[*start, *own, *end]]
    for entry in entries:
        student, worst = entry.row.student, entry.worst
        # No points, rather than none earned: an import must not take them for a grade.
        earned = [entry.points, *(mark.points for mark in entry.marks)]
        total, *points = (number(it) * entry.is_graded for it in earned)
        place = f"{worst.name}: " * bool(worst.verdict.detail and not entry.fault)
        used = sum(mark.verdict.processor_seconds for mark in entry.marks)
        lines.append(
            [
                *(student.name, student.id, entry.name, total, number(entry.most)),
                *(worst.verdict.result, *points, f"{used:.2f}"),
                f"{entry.row.note} {place}{worst.verdict.line}".strip(),
            ]
        )
    return lines


def write_csv(lines: list[list[str]], file: TextIO) -> None:
    def as_text(cell: str) -> str:
        # A spreadsheet set to semicolons splits there too.
        parts = records.printable(cell[:500]).split(";")
        return ";".join(
            f"'{it}" if it.lstrip(' "').startswith(FORMULA_STARTS) else it for it in parts
        )

    csv.writer(file).writerows(map(as_text, line) for line in lines)


def save(lines: list[list[str]], path: Path) -> None:
    """With the mark by which Excel knows UTF-8."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        write_csv(lines, file)
