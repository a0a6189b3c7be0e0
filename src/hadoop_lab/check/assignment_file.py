"""Reads an assignment's TOML file, and lists all its faults at once."""

import difflib
import math
import os
import shlex
import tomllib
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from hadoop_lab.check import records, variations
from hadoop_lab.check.assignment import (
    KINDS,
    TOLERANCE,
    Assignment,
    Case,
    Requirement,
    Word,
    read_expected,
)
from hadoop_lab.check.orders import Limits
from hadoop_lab.errors import LabError, MisuseError
from hadoop_lab.task.spec import TASK_COUNTERS

BOUNDS = ("at_least", "at_most", "less_than")
COUNTERS = (
    *(f"{it}_{way}_RECORDS" for it in ("MAP", "COMBINE", "REDUCE") for way in ("INPUT", "OUTPUT")),
    "REDUCE_INPUT_GROUPS",
)
Rule = tuple[str, Callable[[Any], object]]  # what a value must be, and the test of it


def _number(least: float, most: float = math.inf, kinds: Collection[type] = (int, float)) -> Rule:
    what = "a number" if float in kinds else "a whole number"
    span = f"of at least {least:g}" if most == math.inf else f"from {least:g} to {most:,}"
    return f"{what} {span}", lambda it: type(it) in kinds and least <= it <= min(most, 1e18)


def _some_of(names: Collection[str]) -> Rule:
    def fits(given: Any) -> bool:
        return isinstance(given, list) and all(it in list(names) for it in given)

    return f"a list from {', '.join(map(repr, names))}", fits


_TEXT: Rule = "text in quotes", lambda it: isinstance(it, str)
_NAME: Rule = "a name in quotes", lambda it: isinstance(it, str) and it.strip()
_FLAG: Rule = "true or false, without quotes", lambda it: isinstance(it, bool)
_PATHS: Rule = "a path or a list of paths", lambda it: all(map(_NAME[1], _listed(it)))
_BOUND: Rule = "a number or a counter's name", lambda it: type(it) in (int, float, str)
# At the top of the file, these hold for each case that does not set them.
_SHARED: dict[str, Rule] = {
    "options": ("a list of words", lambda it: all(map(_BOUND[1], _listed(it)))),
    "reducers": _number(0, 1000, (int,)),
    "properties": ("a table", lambda it: isinstance(it, dict)),
    "ordered": _FLAG,
    "tolerance": _number(0, 1),
    "absolute_tolerance": _number(0),
    "skip_variations": _some_of(variations.KINDS),
    "time_limit": _number(0.1, 86_400),
    "memory_mb": _number(256, 1 << 20, (int,)),
    "disk_mb": _number(1, 1 << 20, (int,)),
}
_TOP: dict[str, Rule] = _SHARED | {
    **dict.fromkeys(("title", "solution", "job"), _NAME),
    "accept": _some_of(KINDS),
    "files": _PATHS,
    **{
        name: (
            f"tables that each start with [[{name}]]",
            lambda it: isinstance(it, list) and all(isinstance(each, dict) for each in it),
        )
        for name in ("case", "requirement")
    },
}
_CASE: dict[str, Rule] = _SHARED | {
    **dict.fromkeys(("name", "expected"), _NAME),
    **dict.fromkeys(("input_text", "expected_text"), _TEXT),
    **{"input": _PATHS, "points": _number(0), "visible": _FLAG},
}
_REQUIREMENT: dict[str, Rule] = {
    **dict.fromkeys(("name", "case", "counter", "group"), _NAME),
    **dict.fromkeys(BOUNDS, _BOUND),
    "points": _number(0),
}


def load(file: Path, scratch: Path, only_visible: bool = False) -> Assignment:
    """`scratch` takes the inputs that are written in the file itself."""
    try:
        top = tomllib.loads(file.read_text("utf-8-sig"))
    except UnicodeError:
        raise MisuseError(f"{file} is not UTF-8 text. Save it as UTF-8") from None
    except tomllib.TOMLDecodeError as fault:
        raise MisuseError(
            f'{file} is not TOML: {fault}. Write each setting as name = "text", name = 1.5 or '
            "name = true, with plain quotes and spaces, and / in paths"
        ) from None
    reader = _Reader(file.absolute(), scratch)
    assignment = reader.assignment(top, only_visible)
    if reader.faults:
        raise MisuseError(*(f"{file}: {fault}" for fault in dict.fromkeys(reader.faults)))
    return assignment


class _Reader:
    def __init__(self, file: Path, scratch: Path) -> None:
        self.file, self.scratch = file, scratch
        self.faults: list[str] = []
        self.answers = [file]

    def assignment(self, given: dict[str, Any], only_visible: bool) -> Assignment:
        top = self._checked(given, _TOP, "at the top")
        tables = {}
        for number, each in enumerate(top.get("case", []), 1):
            own = self._checked(each, _CASE, f"in case {number}")
            if (name := own.get("name", f"case {number}")) in tables:
                self.faults.append(f"two cases are called {name!r}. Rename one")
            properties = dict(_flat(top.get("properties", {}))) | dict(
                _flat(own.get("properties", {}))
            )
            tables[name] = top | own | {"properties": properties}
        kept = {
            name: it for name, it in tables.items() if it.get("visible", True) or not only_visible
        }
        if not kept:
            self.faults.append(f"it has no {'visible ' * bool(tables)}case. Add one with [[case]]")
        cases = [self._case(name, table) for name, table in kept.items()]
        requirements = [
            self._requirement(number, each, list(tables))
            for number, each in enumerate(top.get("requirement", []), 1)
        ]
        solution = None
        if "solution" in top and not (
            only_visible and all(it.expected is not None for it in cases)
        ):
            self.answers.append(solution := self._path(top["solution"], "the solution"))
        return Assignment(
            top.get("title", self.file.parent.name),
            cases,
            self.answers,
            [it for it in requirements if it.case in kept],
            solution,
            top.get("job", ""),
            top.get("accept") or KINDS,
            [self._path(name, "the file") for name in _listed(top.get("files", []))],
        )

    def _checked(self, table: dict[str, Any], rules: dict[str, Rule], place: str) -> dict[str, Any]:
        good = {}
        for name, value in table.items():
            if name not in rules:
                remedy = _nearest(name, rules)
                if name in _TOP:
                    remedy = "Move it above the first [[case]]"
                self.faults.append(f"there is no setting {name!r} {place}. {remedy}")
            elif not rules[name][1](value):
                self.faults.append(f"{name} {place} is {value!r:.60}. It must be {rules[name][0]}")
            else:
                good[name] = value
        return good

    def _case(self, name: str, table: dict[str, Any]) -> Case:
        is_visible = table.get("visible", True)
        hint = "" if is_visible else ". To run only the visible cases, add --visible"
        inputs = [self._path(it, "the input", hint) for it in _listed(table.get("input", []))]
        if "input_text" in table:
            (folder := self.scratch / f"case-{len(list(self.scratch.glob('case-*')))}").mkdir()
            inputs.append(folder / "input.txt")
            inputs[-1].write_bytes(table["input_text"].encode())
        if not inputs:
            self.faults.append(f"the case {name!r} has no input. Give input or input_text")
        defaults = Limits()
        return Case(
            name,
            [*self._options(table.get("options", [])), *inputs],
            inputs,
            self._expected(name, table, hint),
            table.get("points", 1),
            is_visible,
            table.get("reducers"),
            table["properties"],
            table.get("ordered", False),
            table.get("tolerance", TOLERANCE),
            table.get("absolute_tolerance", records.NEAR_ZERO),
            table.get("skip_variations", ()),
            Limits(
                table.get("time_limit", defaults.seconds),
                table.get("memory_mb", defaults.memory_mb),
                table.get("disk_mb", defaults.disk_mb),
            ),
        )

    def _options(self, given: Any) -> list[Word]:
        try:
            words = shlex.split(given) if isinstance(given, str) else list(map(str, _listed(given)))
        except ValueError as fault:
            self.faults.append(f"options is {given!r}: {fault}. Write it as a list")
            return []
        return [path if os.path.isfile(path := self.file.parent / it) else it for it in words]

    def _expected(self, name: str, table: dict[str, Any], hint: str) -> list[str] | None:
        if "expected" in table and "expected_text" in table:
            self.faults.append(f"the case {name!r} has both expected and expected_text. Keep one")
        elif "expected_text" in table:
            return list(table["expected_text"].split("\n"))
        elif "expected" in table:
            self.answers.append(path := self._path(table["expected"], "the expected output", hint))
            try:
                if path.exists() and not any(lines := read_expected(path)):
                    raise LabError(f'{path} is empty. If that is right, set expected_text = ""')
                return lines if path.exists() else []
            except (LabError, OSError) as fault:
                self.faults.append(str(fault))
        elif "solution" not in table:
            self.faults.append(
                f"the case {name!r} has no answer. Give expected or expected_text, or a solution"
            )
        return None

    def _requirement(self, number: int, given: dict[str, Any], cases: list[str]) -> Requirement:
        place = f"requirement {number}"
        table = self._checked(given, _REQUIREMENT, f"in {place}")
        bounds = {name: table[name] for name in BOUNDS if name in table}
        counter, case = table.get("counter", ""), table.get("case", next(iter(cases), ""))
        if not (counter and bounds):
            self.faults.append(f"{place} needs a counter, and one of {', '.join(BOUNDS)}")
        if cases and case not in cases:
            self.faults.append(f"{place} names no case: {case!r}. {_nearest(case, cases)}")
        for name in [counter, *bounds.values()] if "group" not in table else ():
            if name and isinstance(name, str) and name not in COUNTERS:
                remedy = f"{_nearest(name, COUNTERS)} For one of the job's own, give its group"
                self.faults.append(f"{place} names no counter of Hadoop's: {name!r}. {remedy}")
        group, points = table.get("group", TASK_COUNTERS), table.get("points", 1)
        return Requirement(table.get("name", place), case, counter, bounds, group, points)

    def _path(self, name: str, what: str, hint: str = "") -> Path:
        path = Path(os.path.normpath(self.file.parent / name.replace("\\", "/")))
        if not os.path.exists(path):
            self.faults.append(f"{what} {name!r} is not in {self.file.parent}{hint}")
        return path


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _flat(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """TOML takes the dots of a name without quotes for tables."""
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            words = (str(it).lower() if type(it) is bool else str(it) for it in _listed(value))
            yield prefix + name, ",".join(words)


def _nearest(name: str, names: Collection[str]) -> str:
    by_lower = {it.lower(): it for it in names}
    if near := difflib.get_close_matches(name.lower(), by_lower, n=1):
        return f"Did you mean {by_lower[near[0]]}?"
    return f"There are: {', '.join(names)}."
