"""The students' copy of an assignment: its visible cases with their answers, and nothing else."""

import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from hadoop_lab.catalog import ASSIGNMENT_FILE
from hadoop_lab.check.assignment import Assignment, Case
from hadoop_lab.task.spec import TASK_COUNTERS
from hadoop_lab.task.text import to_bytes


def write(assignment: Assignment, folder: Path) -> None:
    """Every case has its expected output by now."""
    folder.mkdir(parents=True)
    top = {
        "title": assignment.title,
        "job": assignment.job or None,
        "accept": list(assignment.kinds),
        "files": [_copy(path, folder, path.name) for path in assignment.files] or None,
    }
    tables = [_settings(top)]
    visible = [case for case in assignment.cases if case.is_visible]
    for number, case in enumerate(visible, 1):
        tables.append(f"[[case]]\n{_settings(_case(case, folder, f'cases/{number}'))}")
    for it in assignment.requirements:
        if any(case.name == it.case for case in visible):
            group = None if it.group == TASK_COUNTERS else it.group
            own = {"name": it.name, "case": it.case, "group": group, "counter": it.counter}
            tables.append(
                f"[[requirement]]\n{_settings({**own, **it.bounds, 'points': it.points})}"
            )
    (folder / ASSIGNMENT_FILE).write_text("\n".join(tables), "utf-8")


def _case(case: Case, folder: Path, place: str) -> dict[str, object]:
    paths = enumerate(dict.fromkeys(case.paths), 1)
    names = {it: _copy(it, folder, f"{place}/input-{n}/{it.name}") for n, it in paths}
    lines = "".join(f"{line}\n" for line in case.expected or ())
    (folder / place / "expected.txt").write_bytes(to_bytes(lines))
    return {
        "name": case.name,
        "options": [names[it] if isinstance(it, Path) else it for it in case.options] or None,
        "input": [names[path] for path in case.inputs],
        "expected": f"{place}/expected.txt",
        "points": case.points,
        "reducers": case.reducers,
        "properties": case.properties or None,
        "ordered": case.is_ordered,
        "tolerance": case.tolerance,
        "absolute_tolerance": case.absolute_tolerance,
        "skip_variations": list(case.skipped_variations) or None,
        **dict(zip(("time_limit", "memory_mb", "disk_mb"), case.limits, strict=True)),
    }


def _copy(source: Path, folder: Path, name: str) -> str:
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (shutil.copytree if source.is_dir() else shutil.copyfile)(source, folder / name)
    return name


def _settings(table: Mapping[str, object]) -> str:
    return "".join(f"{name} = {_value(it)}\n" for name, it in table.items() if it is not None)


def _value(value: object) -> str:
    """TOML writes all but a table as JSON does."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_value(k)} = {_value(v)}" for k, v in value.items()) + "}"
    return re.sub("\x7f", r"\\u007f", json.dumps(value, ensure_ascii=False))
