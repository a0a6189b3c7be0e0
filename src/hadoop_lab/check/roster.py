"""A class list, and which of its students each submission belongs to."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from hadoop_lab.check.downloads import Submission
from hadoop_lab.errors import MisuseError

# Headings, without their spaces. They cover the exports of Moodle, Canvas and GitHub Classroom.
IDS = (
    *("id", "identifier", "studentid", "studentnumber", "idnumber", "sid", "userid", "sisuserid"),
    *("sisloginid", "username", "login", "githubusername", "email", "emailaddress"),
)
NAMES = ("name", "fullname", "student", "studentname")
FIRST_NAMES, LAST_NAMES = ("firstname", "givenname"), ("lastname", "surname", "familyname")
_HEADINGS = {*IDS, *NAMES, *FIRST_NAMES, *LAST_NAMES}
_NOT_STUDENTS = ("pointspossible", "studenttest")  # Canvas's
SHORTEST_PART = 3


class Student(NamedTuple):
    name: str
    id: str = ""
    ids: frozenset[str] = frozenset()  # this and the next as _key gives them
    names: frozenset[str] = frozenset()


class Row(NamedTuple):
    student: Student
    submission: Submission | None
    note: str = ""


def read(file: Path) -> list[Student]:
    try:
        text = file.read_text("utf-8-sig")
        tables = [list(csv.reader(io.StringIO(text), delimiter=it, strict=False)) for it in ",;\t|"]
    except (UnicodeError, csv.Error):
        text = "\0"
    if "\0" in text:
        raise MisuseError(f"{file} is not UTF-8 text. Save it as CSV UTF-8")
    headed = [
        (sum(_key(cell) in _HEADINGS for cell in row), -number, table)
        for table in tables
        for number, row in enumerate(table[:20])
    ]
    known, number, table = max(headed, key=lambda it: it[:2], default=(0, 0, []))
    if known:
        headings, rows = list(map(_key, table[-number])), table[-number + 1 :]
    elif not re.search("[,;\t|]", text):
        headings, rows = ["name"], tables[0]
    else:
        raise MisuseError(
            f"{file} has no column of students. Head one with name, id, email or username"
        )
    found = (
        _student(dict(zip(headings, map(str.strip, it), strict=False)))
        for it in rows
        if it != table[-number] or not known
    )
    if not (students := list(dict.fromkeys(filter(None, found)))):
        raise MisuseError(f"{file} lists no student")
    return students


def _student(cells: dict[str, str]) -> Student | None:
    def first(headings: Sequence[str]) -> str:
        return next(filter(None, map(cells.get, headings)), "")

    name = first(NAMES) or f"{first(FIRST_NAMES)} {first(LAST_NAMES)}".strip()
    ids = [cells[it] for it in IDS if cells.get(it)]
    if not _key(name + first(IDS)) or _key(name) in _NOT_STUDENTS:
        return None
    # Canvas writes the last name first, and so may a list.
    words = [it for text in (name, *ids) for it in [re.split(r"[\s,]+", text)]]
    names = {_key("".join(it[n:] + it[:n])) for it in words for n in range(len(it))}
    keys = {_key(part) for text in ids for part in (text, text.partition("@")[0])}
    return Student(name or ids[0], first(IDS), frozenset(keys - {""}), frozenset(names - {""}))


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def rows(submissions: list[Submission], students: list[Student] | None) -> list[Row]:
    """Every student and every submission has one. A doubtful match is left to the instructor."""
    if students is None:
        return [Row(Student(it.student, it.id), it, it.note) for it in submissions]
    found = [_candidates(submission, students) for submission in submissions]
    counts = Counter(each[0] for each in found if len(each) == 1)
    own: dict[Student, list[Row]] = {student: [] for student in students}
    others = []
    for submission, candidates in zip(submissions, found, strict=True):
        if len(candidates) == 1:
            count = counts[student := candidates[0]]
            note = f"One of {count} submissions of this student." * (count > 1)
            own[student].append(Row(student, submission, f"{submission.note} {note}".strip()))
            continue
        names = " or ".join(f"{it.name} ({it.id})" for it in candidates)
        note = f"It could be of {names}." if candidates else "Not on the roster."
        unknown = Student(submission.student, submission.id)
        others.append(Row(unknown, submission, f"{submission.note} {note}".strip()))
    return [row for it in students for row in own[it] or [Row(it, None)]] + others


def _candidates(submission: Submission, students: list[Student]) -> list[Student]:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", submission.student))
    parts = {_key("".join(words[a:b])) for b in range(len(words) + 1) for a in range(b)}
    parts = {part for part in parts if len(part) >= SHORTEST_PART}
    whole = _key(submission.student)
    # The best match by the first of these that finds one, such as the id in hw1_s123456.py.
    scores: list[Callable[[Student], int]] = [
        lambda it: _key(submission.id) in it.ids,
        lambda it: whole in it.ids,
        lambda it: whole in it.names,
        lambda it: max(map(len, parts & (it.ids | it.names)), default=0) * (not submission.id),
    ]
    for score in scores:
        if best := max(map(score, students)):
            return [student for student in students if score(student) == best]
    return []
