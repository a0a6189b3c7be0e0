"""The class at a glance, for the instructor: how each case went, and who made which mistake."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence

from hadoop_lab.check import pages, records
from hadoop_lab.check.gradebook import Entry, number
from hadoop_lab.check.verdicts import PASS


def mistakes(entries: Sequence[Entry]) -> list[tuple[str, list[int]]]:
    """The commonest first, each with the places of the entries that have it."""
    found: dict[str, list[int]] = {}
    for place, entry in enumerate(entries):
        for mistake in filter(None, dict.fromkeys(it.verdict.mistake for it in entry.marks)):
            found.setdefault(records.printable(mistake), []).append(place)
    return sorted(found.items(), key=lambda it: (-len(it[1]), it[0]))


def headline(entries: Sequence[Entry]) -> str:
    graded = [entry for entry in entries if entry.is_graded and entry.row.submission]
    points = [entry.points for entry in graded] or [0]
    full = sum(entry.worst.verdict.result == PASS for entry in graded)
    return (
        f"{len(graded)} graded, {full} with full marks. Mean {statistics.mean(points):.1f}, "
        f"median {number(statistics.median(points))}, out of {number(entries[0].most)}."
    )


def text(entries: Sequence[Entry]) -> str:
    lines = [f"{len(places):5}  {mistake}" for mistake, places in mistakes(entries)]
    if any("missing module" in line for line in lines):
        lines.append("To allow a module, add it and grade again: hlab pip install PACKAGE")
    if doubtful := sum(
        bool(it.row.submission and it.row.note != it.row.submission.note) for it in entries
    ):
        lines.append(f"Not matched one to one with the roster: {doubtful}. See the column detail.")
    return "\n".join([headline(entries), *lines])


def doubts(entries: Sequence[Entry]) -> Iterator[str]:
    """A class that agrees on a wrong answer may be right, and the expected file badly saved."""
    for marks in zip(*(entry.marks for entry in entries), strict=True):
        answers = Counter(it.verdict.detail for it in marks if it.verdict.keys_wrong)
        for detail, count in answers.most_common(1):
            is_shared = count > 1 and not detail.startswith("With ")
            if is_shared and not any(it.verdict.result == PASS for it in marks):
                yield records.printable(
                    f"Check the expected output of {marks[0].name}. Nobody passed, and {count} "
                    f"agree on this: {detail}"
                )


def page(title: str, entries: Sequence[Entry], files: Sequence[str]) -> str:
    """`files` are the entries' feedback pages."""
    by_part = zip(*(entry.marks for entry in entries), strict=True)
    return pages.render(
        "summary",
        title=title,
        headline=headline(entries),
        entries=entries,
        files=files,
        mistakes=mistakes(entries),
        parts=[(marks[0], sum(it.verdict.result == PASS for it in marks)) for marks in by_part],
    )
