"""Rows some hundreds at a time, so that most of the work on them is done inside Python's own C."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

from hadoop_lab.task.lines import TextFile

_LINES = 1000  # whose cells still fit in the processor's cache


class Place(NamedTuple):
    """Where a row is known to start."""

    offset: int
    line: int
    counted: int  # in the rows above, of whatever its reader counts


TOP = Place(0, 1, 0)


@dataclass(slots=True)
class Block:
    """Rows in the order of the file. Each field has one item for each row."""

    offsets: list[int]
    numbers: Sequence[int]  # of their first lines
    lines: list[str]  # their first
    cells: list[Any]  # what the reader has cut them into

    def __len__(self) -> int:
        return len(self.offsets)

    def __getitem__(self, part: slice) -> "Block":
        if part.indices(len(self)) == (0, len(self), 1):
            return self
        return Block(self.offsets[part], self.numbers[part], self.lines[part], self.cells[part])

    def where(self, is_kept: Sequence[object]) -> "Block":
        fields: tuple[Sequence[Any], ...] = self.offsets, self.numbers, self.lines, self.cells
        return Block(*(list(compress(field, is_kept)) for field in fields))

    def index(self, offset: float) -> int:
        """Of the first row that does not start before this offset."""
        return bisect_left(self.offsets, offset)

    def start_of(self, index: int) -> tuple[int, int] | None:
        """A row's offset and line number, if the block has that row."""
        return (self.offsets[index], self.numbers[index]) if index < len(self) else None


Cut = Callable[[Iterator[Block]], Iterator[Block]]  # from lines to rows


def lines_from(file: TextFile, place: Place) -> Iterator[Block]:
    number = place.line
    for starts, lines in file.lines.batches_from(place.offset):
        offsets = list(starts)
        for first in range(0, len(lines), _LINES):
            some = lines[first : first + _LINES]
            numbers = range(number, number := number + len(some))
            yield Block(offsets[first : first + len(some)], numbers, some, [])


def before(end: float, blocks: Iterator[Block]) -> Iterator[Block]:
    for block in blocks:
        yield (kept := block[: block.index(end)])
        if kept is not block:
            return


def own_lines(file: TextFile, place: Place) -> Iterator[Block]:
    """Those that start in the task's piece."""
    blocks = before(file.end, lines_from(file, place))
    return (block[block.index(file.start) :] for block in blocks)
