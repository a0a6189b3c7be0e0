"""What no one row shows, such as the decimal mark, is settled by a survey of all the input's rows.

A survey only counts, so the order of the rows, the splits and the files cannot change its result.
It also finds where each piece's first row starts, so that no task need read from the top.
"""

import copy
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator
from itertools import islice, pairwise
from math import inf
from typing import Any, NamedTuple

from pydoop.mapreduce import api

from hadoop_lab.flow.blocks import TOP, Block, Cut, Place, lines_from
from hadoop_lab.task.lines import Records, TextFile
from hadoop_lab.task.spec import MB

# A row is tried in several ways, such as with each separator. Only the ways in use count later.
Fact = tuple[tuple[Any, ...], Any, Any, Any]  # topic, way, answer, amount
Facts = dict[tuple[Any, ...], Counter[tuple[Any, Any]]]
Batches = Iterator[tuple[list[int], list[Any]]]  # offsets, and their records

SPELLING = "spelling"
_STRETCH, _MISSED = "stretch", "missed"
_SMALL_FILE = 2 * MB  # which a task surveys in less time than a step takes to start
_BATCH = 100_000
_FIRST_LINES = 200  # which nearly always hold any separator that the file has
_RUN_UP = 32 * 1024  # in which a reader that starts inside a row nearly always falls into step


class _Stretch(NamedTuple):
    """The rows that start in one piece."""

    piece: int
    first: float
    following: float  # the offset of the row after them
    lines: int
    counted: int


class Guesses(NamedTuple):
    """What a survey's tasks assume, to be spared the rest of a file. A wrong guess is found out,
    and the survey is repeated without it."""

    row_starts: bool = True
    missed: frozenset[tuple[str, str]] = frozenset()  # file names, and marks far below their tops


class Share:
    """The part of a file that one task surveys."""

    def __init__(self, file: TextFile, start: int, end: float, guesses: Guesses) -> None:
        self.file, self.start, self.end, self._guesses = file, start, end, guesses
        self._is_whole = start == 0 and end == inf
        self.checks: list[Fact] = []

    def blocks(
        self, cut: Cut, way: Any = None, count: Callable[[Block], int] = lambda _: 0
    ) -> Iterator[Block]:
        """The rows that start in it. What `count` finds in them adds up to Place.counted."""
        is_far = self._guesses.row_starts and self.start > _RUN_UP
        origin = self.file.lines.next_line(self.start - _RUN_UP) if is_far else 0
        first, following = (None if self.start else (0, 1)), (inf, 0)
        counted = 0
        for block in cut(lines_from(self.file, TOP._replace(offset=origin))):
            self.file.context.progress()
            block = block[block.index(self.start) :]
            first = first or block.start_of(0)
            if own := block[: block.index(self.end)]:
                counted += count(own)
                yield own
            if beyond := block.start_of(len(own)):
                following = beyond
                break
        if not self._is_whole:
            offset, line = first or following
            stretch = _Stretch(self.start, offset, following[0], following[1] - line, counted)
            self.checks.append(((_STRETCH, self.file.name), way, stretch, 1))

    def marks_in_file(self, marks: set[str]) -> set[str]:
        """Those of these characters that any line of the file holds."""
        file = self.file
        known = {mark for mark in marks if (file.name, mark) in self._guesses.missed}
        known |= _marks_in(([line] for _, line in islice(file, _FIRST_LINES)), marks)
        if known == marks:
            return known
        batches = file.lines.batches_from(0) if self._is_whole else file.lines.batches()
        more = _marks_in((lines for _, lines in batches), marks - known)
        if self._is_whole:
            return known | more
        self.checks += [((_MISSED,), file.name, mark, 1) for mark in more]
        return known


def _marks_in(blocks: Iterator[list[str]], marks: set[str]) -> set[str]:
    found: set[str] = set()
    for lines in blocks:
        text = "".join(lines)
        found |= {mark for mark in marks if lines and mark in text}
        if found == marks:
            break
    return found


class Reader:
    """A step's `records` that needs a survey."""

    facts: Facts | None = None
    guesses = Guesses()

    def survey(self, share: Share) -> Iterator[Fact]:
        raise NotImplementedError

    def read(self, file: TextFile, facts: Facts) -> Batches:
        raise NotImplementedError

    def __call__(self, file: TextFile) -> Iterator[tuple[int, Any]]:
        if self.facts is not None:
            return Records(self.read(file, self.facts))
        return Records(self.read(file, _gather(self.survey(Share(file, 0, inf, self.guesses)))))

    def settled(
        self, sizes: list[int], pieces: Callable[[], int], run: Callable[..., Any]
    ) -> "Reader":
        """The reader for files of these sizes, none of which is cut into more than `pieces`.

        `run` describes a step over them.
        """
        if len(sizes) == 1 and sizes[0] <= _SMALL_FILE:
            return self
        reader = copy.copy(self)
        while True:
            facts = dict(run(_ByTopic, _Add, records=reader._found, reducers=1, name="survey"))
            guesses = reader.guesses
            if missed := facts.get((_MISSED,)):
                reader.guesses = guesses._replace(missed=guesses.missed.union(missed))
            if not _stretches_meet(facts):
                reader.guesses = reader.guesses._replace(row_starts=False)
            if reader.guesses == guesses:
                reader.facts = facts
                return reader

    def _found(self, file: TextFile) -> Iterator[tuple[int, Facts]]:
        share = Share(file, file.start, file.end, self.guesses)
        found = self.survey(share)
        while facts := _gather(islice(found, _BATCH)):
            yield file.start, facts
        yield file.start, _gather(iter(share.checks))


def _stretches(facts: Facts, name: str, way: Any) -> list[_Stretch]:
    return sorted(answers(facts, [way], _STRETCH, name))


def _stretches_meet(facts: Facts) -> bool:
    """A file's first piece starts at a row. So does each that starts where a right one ended."""
    surveyed = {(it[1], way) for it in facts if it[0] == _STRETCH for way, _ in facts[it]}
    pairs = (pair for name, way in surveyed for pair in pairwise(_stretches(facts, name, way)))
    return all(before.following == after.first for before, after in pairs)


def places(facts: Facts, file: TextFile, way: Any = None) -> list[Place]:
    """The known starts of rows, in order, that are not past the first row of the task's piece."""
    found = [TOP]
    for before, after in pairwise(_stretches(facts, file.name, way)):
        if after.piece <= file.start and after.first < inf:
            _, line, counted = found[-1]
            found.append(Place(int(after.first), line + before.lines, counted + before.counted))
    return found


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
