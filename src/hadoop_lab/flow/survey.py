"""What no one row shows, such as the decimal mark, is settled by a survey of all the input's rows.

A survey only counts, so the order of the rows, the splits and the files cannot change its result.
"""

import copy
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator
from itertools import islice
from typing import Any

from pydoop.mapreduce import api

from hadoop_lab.task.lines import TextFile
from hadoop_lab.task.spec import MB

# A row is tried in several ways, such as with each separator. Only the ways in use count later.
Fact = tuple[tuple[Any, ...], Any, Any, Any]  # topic, way, answer, amount
Facts = dict[tuple[Any, ...], Counter[tuple[Any, Any]]]
Records = Iterator[tuple[int, Any]]

SPELLING = "spelling"
_SMALL_FILE = 2 * MB  # which a task surveys in less time than a step takes to start
_BATCH = 100_000


class Reader:
    """A step's `records` that needs a survey."""

    facts: Facts | None = None

    def survey(self, file: TextFile, start: int, end: float) -> Iterator[Fact]:
        """What the rows that start between these offsets show."""
        raise NotImplementedError

    def read(self, file: TextFile, facts: Facts) -> Records:
        raise NotImplementedError

    def __call__(self, file: TextFile) -> Records:
        if self.facts is not None:
            return self.read(file, self.facts)
        return self.read(file, _gather(self.survey(file, 0, float("inf"))))

    def settled(self, sizes: list[int], run: Callable[..., Any]) -> "Reader":
        """The reader for files of these sizes. `run` describes a step over them."""
        if len(sizes) == 1 and sizes[0] <= _SMALL_FILE:
            return self
        reader = copy.copy(self)
        reader.facts = dict(run(_ByTopic, _Add, records=self._batches, reducers=1, name="survey"))
        return reader

    def _batches(self, file: TextFile) -> Records:
        found = self.survey(file, file.start, file.end)
        while facts := _gather(islice(found, _BATCH)):
            yield file.start, facts


class _ByTopic(api.Mapper):  # type: ignore[misc]
    def map(self, context: Any) -> None:
        for topic, counts in context.value.items():
            context.emit(topic, list(counts.items()))


class _Add(api.Reducer):  # type: ignore[misc]
    def reduce(self, context: Any) -> None:
        counts: Counter[tuple[Any, Any]] = Counter()
        for more in context.values:
            counts.update(dict(more))
        # There may be millions of labels, but few have a second spelling.
        if context.key[0] != SPELLING or len({answer for _, answer in counts}) > 1:
            context.emit(context.key, counts)


def _gather(found: Iterator[Fact]) -> Facts:
    facts: Facts = defaultdict(Counter)
    for topic, way, answer, amount in found:
        facts[topic][way, answer] += amount
    return dict(facts)


def answers(facts: Facts, ways: Container[Any], *topic: Any) -> Counter[Any]:
    counts: Counter[Any] = Counter()
    for (way, answer), amount in facts.get(topic, Counter()).items():
        if way in ways:
            counts[answer] += amount
    return counts
