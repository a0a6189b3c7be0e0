"""What a student is told: as a page, as text, and as Gradescope's results.json."""

import json
from typing import NamedTuple

from hadoop_lab.check import pages, records
from hadoop_lab.check.gradebook import Entry, number
from hadoop_lab.check.verdicts import PASS


class Item(NamedTuple):
    name: str
    points: float
    most: float
    has_passed: bool
    is_visible: bool
    detail: str = ""
    more: str = ""


def items(entry: Entry) -> list[Item]:
    """Of a hidden case only the points: its name, or even an exception's, could carry its data."""
    found, hidden = [], 0
    for mark in entry.marks:
        hidden += not mark.is_visible
        name = mark.name if mark.is_visible else f"Hidden case {hidden}"
        item = Item(name, mark.points, mark.most, mark.verdict.result == PASS, mark.is_visible)
        if mark.is_visible and not entry.fault:
            detail, more = _clean(mark.verdict.line), _clean(mark.verdict.more)
            is_repeated = more and detail.startswith(more.splitlines()[0])
            item = item._replace(detail="" if is_repeated else detail, more=more)
        found.append(item)
    return found


def _clean(text: str) -> str:
    return records.printable(text, kept="\n\t")


def _fault(entry: Entry) -> str:
    return _clean(entry.fault.whole) if entry.fault else ""


def page(title: str, entry: Entry) -> str:
    student = _clean(entry.row.student.name)
    return pages.render(
        "feedback",
        title=title,
        student=student,
        entry=entry,
        items=items(entry),
        fault=_fault(entry),
    )


def text(entry: Entry) -> str:
    lines = [_fault(entry)] * bool(entry.fault)
    for it in items(entry):
        score = f"{number(it.points)}/{number(it.most)}"
        lines.append(f"{'pass' if it.has_passed else 'FAIL'} {score:>7}  {it.name}")
        lines += [f"    {line}" for line in f"{it.detail}\n{it.more}".strip().splitlines()]
    return "\n".join([*lines, f"{number(entry.points)} of {number(entry.most)} points"])


def gradescope(entry: Entry) -> str:
    tests = [
        {
            "name": it.name,
            "score": it.points,
            "max_score": it.most,
            "status": "passed" if it.has_passed else "failed",
            "output": f"{it.detail}\n{it.more}".strip(),
            "visibility": "visible" if it.is_visible else "after_published",
        }
        for it in items(entry)
    ]
    whole = {"score": entry.points, "output": _fault(entry), "stdout_visibility": "hidden"}
    return json.dumps(whole | {"tests": tests}, indent=2) + "\n"
