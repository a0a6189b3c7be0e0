"""Whose work each entry of a folder is, in the bulk downloads of course systems and without one."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from hadoop_lab.check import programs

# A folder, or with "Download submissions in folders" off, the start of a file's name.
MOODLE = re.compile(
    r"(?P<who>(?P<name>.+?)(?:_(?P<id>\d+))?)_assignsubmission_[a-z]+_?(?P<file>.*)"
)
CANVAS = re.compile(
    r"(?P<who>(?:(?P<name>[^A-Z ]*?)_)??(?P<late>LATE_)?(?P<id>\d+|anon_[A-Za-z0-9]{5}))"
    r"_(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
CLASSROOM_ENDING = "-submissions"  # of the folder that gh classroom clone makes
_SENT_AGAIN = re.compile(r"-\d+(?=\.(py|java)$)")  # as Canvas renames a second upload


class Submission(NamedTuple):
    name: str  # of its row
    parts: Mapping[str, Path]  # files and folders, by the names that the student gave them
    student: str = ""
    id: str = ""  # the course system's
    note: str = ""


def alone(entry: Path, student: str = "") -> Submission:
    suffix = r"(\.py\.txt|\.tar\.\w+|\.[A-Za-z]\w{1,4})$" if os.path.isfile(entry) else "^$"
    return Submission(entry.name, {entry.name: entry}, student or re.sub(suffix, "", entry.name))


def is_download(name: str) -> bool:
    return bool(MOODLE.fullmatch(name) or CANVAS.fullmatch(name))


def grouped(folder_name: str, entries: list[Path]) -> list[Submission]:
    """Each entry is in exactly one."""
    found = [*_moodle(entries), *_canvas([it for it in entries if not MOODLE.fullmatch(it.name)])]
    taken = {path for submission in found for path in submission.parts.values()}
    found += _streaming_pairs([entry for entry in entries if entry not in taken])
    taken = {path for submission in found for path in submission.parts.values()}
    slug = folder_name.removesuffix(CLASSROOM_ENDING) + "-"
    for entry in entries:
        if entry not in taken:
            is_clone = entry.name.startswith(slug) and folder_name.endswith(CLASSROOM_ENDING)
            found.append(alone(entry, entry.name.removeprefix(slug) * is_clone))
    return sorted(found, key=lambda submission: submission.name)


def _moodle(entries: list[Path]) -> list[Submission]:
    found = []
    for who, group in _by_student(MOODLE, entries).items():
        parts = _parts([(named["file"] or entry.name, entry) for named, entry in group])
        name, number = group[0][0].group("name", "id")
        found.append(Submission(who, parts, name, f"Participant {number}" if number else ""))
    return found


def _canvas(entries: list[Path]) -> list[Submission]:
    groups = _by_student(CANVAS, list(filter(os.path.isfile, entries)))
    files = [entry for group in groups.values() for _, entry in group]
    uploads = [it["upload"] for group in groups.values() for it, _ in group if it["upload"]]
    is_one_with_many = len(groups) == 1 and sum(map(programs.could_be_whole, files)) > 1
    if is_one_with_many or len(set(uploads)) < len(uploads):
        return []  # such as hw_1_2024_a.py and hw_1_2024_b.py
    found = []
    for who, group in groups.items():
        parts = _parts([(_SENT_AGAIN.sub("", it["file"] or path.name), path) for it, path in group])
        name, number, late = group[0][0].group("name", "id", "late")
        found.append(Submission(who, parts, name or number, number, "Late." * bool(late)))
    return found


def _by_student(
    pattern: re.Pattern[str], entries: list[Path]
) -> dict[str, list[tuple[re.Match[str], Path]]]:
    groups: dict[str, list[tuple[re.Match[str], Path]]] = {}
    for entry in entries:
        if named := pattern.fullmatch(entry.name):
            groups.setdefault(named["who"], []).append((named, entry))
    return groups


def _parts(named: list[tuple[str, Path]]) -> dict[str, Path]:
    parts: dict[str, Path] = {}
    for name, path in named:
        parts[path.name if name in parts or not name.strip(".") else name] = path
    return parts


def _streaming_pairs(entries: list[Path]) -> list[Submission]:
    """Such as s01_mapper.py with s01_reducer.py."""
    groups: dict[str, list[tuple[str, Path]]] = {}
    for entry in filter(os.path.isfile, entries):
        if (role := programs.role_of(entry)) and not programs.could_be_whole(entry):
            groups.setdefault(role.rest, []).append((role.name, entry))
    return [
        Submission(" + ".join(parts := {path.name: path for _, path in group}), parts, rest)
        for rest, group in groups.items()
        if len(group) == len(dict(group)) > 1
    ]
