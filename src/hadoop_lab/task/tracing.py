"""hlab run --trace. Each method wraps one stage's function; without a trace none is wrapped."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from hadoop_lab.task.keys import Keys, TextKeys
from hadoop_lab.task.partitioning import Partition
from hadoop_lab.task.spec import TRACE_MARK, Emit
from hadoop_lab.task.text import render

SHOWN = 6  # records of a stage, and values of a key
# In characters. A trace travels through the client's memory, so huge values cannot be whole.
_LONGEST_VALUE = 2_000_000
_FIRST_TASKS_NOTE = 5_000_000
_LATER_TASKS_NOTE = 50_000  # of a task whose rows are shown only if the first tasks have too few


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}... (too long to trace whole)"


def _shown(value: Any) -> str:
    is_text = type(value) in (str, bytes)
    return _cut(repr(value[: _LONGEST_VALUE + 1] if is_text else value), _LONGEST_VALUE)


def _longest_within(lengths: list[int], room: int) -> int:
    """The length to which the longest texts must be cut, for all to fit."""
    for place, length in enumerate(sorted(lengths)):
        if length > (share := room // (len(lengths) - place)):
            return share
        room -= length
    return max(lengths, default=0)


class Tracer:
    def __init__(self, wanted: str | None) -> None:
        self.wanted = wanted
        self.counts: Counter[str] = Counter()
        self.reducers: Counter[str] = Counter()
        self.rows: defaultdict[str, list[list[str]]] = defaultdict(list)
        self._has_emitted = False
        self._values: list[Any] = []
        self._value_count = 0

    def note(self, task: str, splits: list[str]) -> str:
        room = _FIRST_TASKS_NOTE if int(task.split()[1]) < SHOWN else _LATER_TASKS_NOTE
        texts = [text for rows in self.rows.values() for row in rows for text in row]
        longest = _longest_within(list(map(len, texts)), room)
        rows = {
            stage: [[_cut(text, longest) for text in row] for row in rows]
            for stage, rows in self.rows.items()
        }
        fields = {"task": task, "splits": splits, "rows": rows, "counts": self.counts}
        return TRACE_MARK + json.dumps(fields | {"reducers": self.reducers}, ensure_ascii=False)

    def _follows(self, key: Any) -> bool:
        return self.wanted is None or self.wanted in (render(key), str(key), repr(key))

    def _record(self, stage: str, key: Any, describe: Callable[[], str]) -> None:
        self.counts[stage] += 1
        if len(self.rows[stage]) < SHOWN:
            self.rows[stage].append([_shown(key), describe()])

    def emitter(self, stage: str, emit: Emit, source: Any = None) -> Emit:
        """A reducer's records belong to a followed key also if its context, `source`, has it."""

        def traced(key: Any, value: Any) -> None:
            if self._follows(key) or (source and self._follows(source().key)):
                self._has_emitted |= stage == "map"
                self._record(stage, key, lambda: _shown(value))
            emit(key, value)

        return traced

    def mapper(self, map_one: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def traced(context: Any) -> Any:
            has_room = len(self.rows["split"]) < SHOWN
            key, value = context.key, _shown(context.value) if has_room else ""
            self._has_emitted = False
            returned = map_one(context)
            if self.wanted is None or self._has_emitted:
                self._record("split", key, lambda: value)
            return returned

        return traced

    def partitioner(self, partition: Partition, keys: Keys, reducers: int) -> Partition:
        unknown = (
            "Java's partitioner" if reducers > 1 and isinstance(keys, TextKeys) else "reduce 0"
        )

        def traced(encoded: list[bytes]) -> list[int] | None:
            chosen = partition(encoded)
            for place, key in enumerate(map(keys.decode, encoded)):
                if self._follows(key):
                    target = unknown if chosen is None else f"reduce {chosen[place]}"
                    self.reducers[target] += 1
                    self._record("partition", key, target.__str__)
            return chosen

        return traced

    def unpacker(self, unpack: Callable[[bytes], list[Any]]) -> Callable[[bytes], list[Any]]:
        def traced(pack: bytes) -> list[Any]:
            values = unpack(pack)
            if len(self.rows["sort"]) < SHOWN:
                self._values += map(_shown, values[: SHOWN - len(self._values)])
            self._value_count += len(values)
            return values

        return traced

    def reducer(self, reduce: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def describe() -> str:
            rest = self._value_count - len(self._values)
            return f"[{', '.join(self._values)}{f', and {rest:,} more' if rest else ''}]"

        def traced(context: Any) -> Any:
            key, values = context.key, context.values
            returned = reduce(context)
            values.drain()
            if self._follows(key):
                self._record("sort", key, describe)
            self._values, self._value_count = [], 0
            return returned

        return traced
