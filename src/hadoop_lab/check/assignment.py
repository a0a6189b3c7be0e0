"""An assignment: its cases and requirements. The one-case form is one, too."""

import codecs
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hadoop_lab.check import records
from hadoop_lab.check.orders import Limits
from hadoop_lab.errors import LabError
from hadoop_lab.submit import local_files
from hadoop_lab.task.spec import TASK_COUNTERS
from hadoop_lab.task.text import from_bytes

KINDS = ("pydoop", "mrjob", "java", "streaming")
TOLERANCE = 1e-6

Word = str | Path  # a path's file or folder is sent with the run


@dataclass(frozen=True)
class Case:
    name: str
    words: Sequence[Word]  # the job's own options and its inputs
    inputs: Sequence[Path]
    expected: list[str] | None  # None until the solution has run
    points: float = 1
    is_visible: bool = True
    reducers: int | None = None
    properties: Mapping[str, str] = field(default_factory=dict)
    is_ordered: bool = False
    tolerance: float = TOLERANCE
    absolute_tolerance: float = records.NEAR_ZERO
    skipped_variations: Sequence[str] = ()
    limits: Limits = Limits()  # noqa: RUF009

    @property
    def paths(self) -> list[Path]:
        return [word for word in self.words if isinstance(word, Path)]

    @property
    def options(self) -> list[Word]:
        return [word for word in self.words if word not in self.inputs]


@dataclass(frozen=True)
class Requirement:
    name: str
    case: str  # whose counters are read
    counter: str
    bounds: Mapping[str, float | str]  # a number or another counter, by at_least and the like
    group: str = TASK_COUNTERS
    points: float = 1


@dataclass(frozen=True)
class Assignment:
    title: str
    cases: Sequence[Case]
    answers: Sequence[Path]  # what no submission may get: this file, expected output, the solution
    requirements: Sequence[Requirement] = ()
    solution: Path | None = None
    job: str = ""  # which file to run, of a submission that has several jobs
    kinds: Sequence[str] = KINDS
    files: Sequence[Path] = ()  # put beside every job

    @property
    def hidden_paths(self) -> set[Path]:
        shown = {path for case in self.cases if case.is_visible for path in case.paths}
        return {path for case in self.cases for path in case.paths} - shown

    def leaks(self, submissions: Path) -> list[str]:
        """Each folder that would carry to a submission what it must not see."""
        secrets = [*self.answers, *sorted(self.hidden_paths), submissions]
        given = [path for case in self.cases for path in case.paths]
        faults = [
            f"The input {path} holds {secret}, which every submission could then read. Move it"
            for path in given
            for secret in secrets
            if path.resolve() in secret.resolve().parents
            and not (path in self.hidden_paths and secret in self.hidden_paths)
        ]
        return list(dict.fromkeys(faults)) + [
            f"files has {path}, which would give every submission {secret}"
            for path in self.files
            for secret in secrets
            if secret.resolve().is_relative_to(path.resolve())
        ]


def read_expected(path: Path) -> list[str]:
    """A file, or a job's output folder."""
    lines = []
    for file in sorted(path.glob("[!_.]*")) if path.is_dir() else [path]:
        content = file.read_bytes()
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in content[:2]:
            raise LabError(f"{file} is UTF-16 text. Save it as UTF-8")
        lines += content.removeprefix(codecs.BOM_UTF8).splitlines()
    return list(map(from_bytes, lines))


def words_and_inputs(typed: Sequence[str]) -> tuple[list[Word], list[Path]]:
    """Only a job knows its options, so a file that follows one is taken for its value."""
    words: list[Word] = []
    inputs: list[Path] = []
    for before, word in zip(["", *typed], typed, strict=False):
        is_value = before.startswith("-") and "=" not in before
        name, equals, value = word.partition("=")
        if word.startswith("-"):
            is_file = equals and local_files.to_path(value).is_file()
            words += [name, local_files.to_path(value)] if is_file else [word]
        elif paths := _matches(word, is_value):
            words += paths
            inputs += [] if is_value else paths
        elif is_value:
            words.append(word)
        else:
            raise LabError(f"There is no input {word} on this machine, so nothing was graded")
    if not (inputs := inputs or [word for word in words if isinstance(word, Path)][-1:]):
        raise LabError(f"There is no input {typed[-1]} on this machine, so nothing was graded")
    return words, inputs


def _matches(word: str, is_value: bool) -> list[Path]:
    if word and local_files.locate(word)[1]:
        return [local_files.to_path(word)]
    if is_value and not re.search(r"/|\*\.\w+$", word):  # such as the pattern in --match '.*'
        return []
    listings = [local_files.find(part, True, 1) for part in re.split(r",(?![^{]*\})", word) if part]
    roots = [local_files.to_path(root) for listing in listings for root in listing.roots]
    return roots if all(listing.matched for listing in listings) else []
