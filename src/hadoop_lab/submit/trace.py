"""One step's trace, put together from its tasks' notes."""

import json
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import Any

from rich.cells import cell_len, set_cell_size

from hadoop_lab.task.spec import TRACE_MARK
from hadoop_lab.task.tracing import SHOWN

STAGES = {
    "split": "record(s) read",
    "map": "record(s) emitted",
    "combine": "record(s) emitted",
    "partition": "key(s) sent",
    "sort": "key(s), each with its values",
    "reduce": "record(s) emitted",
}


def describe(title: str, notes: list[str], key: str | None) -> Iterator[str]:
    tasks = [json.loads(note[1:]) for note in notes if note.startswith(TRACE_MARK)]
    tasks.sort(key=lambda task: (task["task"][0], int(task["task"].split()[1])))
    yield f"Trace of {title}" + (f", following the key {key}" if key is not None else "")
    if not (stages := [it for it in STAGES if any(task["counts"].get(it) for task in tasks)]):
        yield "No stage saw that key." if key is not None else "The input has no record."
    for stage in stages:
        count = sum(task["counts"].get(stage, 0) for task in tasks)
        yield f"{stage}: {count:,} {STAGES[stage]}{_detail(stage, tasks)}"
        if stage == "split" and key is None:
            splits = [(task["task"], split) for task in tasks for split in task["splits"]]
            yield from (f"  {task:<9} {split}" for task, split in splits[:SHOWN])
        rows = _from_every_task(stage, tasks)
        yield from (_line(*row[2:]) for row in rows)
        if count > len(rows):
            yield "  ..."


def _line(task: str, key: str, value: str) -> str:
    """Whole in a pipe. On a terminal it fits one row, of which a long key leaves half."""
    start, arrow = f"  {task:<9} ", " -> "
    if sys.stdout.isatty():
        room = max(20, shutil.get_terminal_size().columns - len(start + arrow))
        key = _fitted(key, max(room // 2, room - cell_len(value[:room])))
        value = _fitted(value, room - cell_len(key))
    return f"{start}{key}{arrow}{value}"


def _fitted(text: str, width: int) -> str:
    text = text[: 4 * width]  # accents take no column of their own
    return text if cell_len(text) <= width else f"{set_cell_size(text, width - 3)}..."


def _detail(stage: str, tasks: list[Any]) -> str:
    if stage == "split":
        return f" by {sum(1 for task in tasks if task['counts'].get(stage)):,} map task(s)"
    shares = sum((Counter(task["reducers"]) for task in tasks), Counter())
    if stage != "partition" or len(shares) < 2:
        return ""
    listed = ", ".join(f"{count:,} to {name}" for name, count in sorted(shares.most_common(SHOWN)))
    return f": {listed}{', ...' * (len(shares) > SHOWN)}"


def _from_every_task(stage: str, tasks: list[Any]) -> list[tuple[Any, ...]]:
    each = (
        [(n, place, task["task"], *row) for place, row in enumerate(task["rows"].get(stage, ()))]
        for n, task in enumerate(tasks)
    )
    return sorted(list(filter(None, chain.from_iterable(zip_longest(*each))))[:SHOWN])
