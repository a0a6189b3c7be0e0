"""Lines cut into cells."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple

from hadoop_lab.flow.blocks import Block
from hadoop_lab.task.spec import RECORD_LIMIT

BLANKS = ""  # as a separator: tabs in a line that has one, and otherwise spaces
SEPARATORS = "\t;|, "  # commas come late because they also turn up inside numbers and text
QUOTED_LINE_LIMIT = 500  # past this, an open quote is taken for a stray one

PADDING = " \t\n\xa0\u3000\ufeff\0"

_COMMENTS = ("# ", "// ", "sep=", "```")
_COMMENT_INITIALS = {start[0] for start in _COMMENTS}
_BETWEEN_COLUMNS, _BLANKS = re.compile(r" *\t *| {2,}"), re.compile(r"[ \t]+")
_NUMBER_BY_A_SPACE = re.compile(r"\d \S|\S -?\d")


class Row(NamedTuple):
    offset: int
    number: int  # of its first line
    line: str
    separator: str
    cells: list[str]  # none if its quotes do not pair up

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def is_comment(self) -> bool:
        return self.line.startswith(_COMMENTS)

    @property
    def used(self) -> int:
        """Its width without the empty cells at the end."""
        return next((width for width in range(len(self.cells), 0, -1) if self.cells[width - 1]), 0)


def split(line: str, separator: str) -> list[str]:
    """Without regard to quotes."""
    return stripped(_split(line, separator))


def _split(line: str, separator: str) -> list[str]:
    """In a line typed in columns, one space may join two words."""
    if separator != " ":
        return line.split(separator)
    text = line.strip()
    if "  " not in text and "\t" not in text:
        return text.split(" ")
    return (_BLANKS if _NUMBER_BY_A_SPACE.search(line) else _BETWEEN_COLUMNS).split(text)


def stripped(cells: Iterable[str]) -> list[str]:
    return list(map(str.strip, cells, repeat(PADDING)))


def column(table: list[list[str]], index: int) -> list[str]:
    return list(map(itemgetter(index), table))


def _separator(line: str, between: str) -> str:
    return between or ("\t" if "\t" in line else " ")


def _common_separator(lines: list[str], between: str) -> str | None:
    if between:
        return between
    tabs = sum(map(str.__contains__, lines, repeat("\t")))
    return "\t" if tabs == len(lines) else None if tabs else " "


def row_at(block: Block, i: int, between: str) -> Row:
    line, cells = block.lines[i], stripped(block.cells[i])
    return Row(block.offsets[i], block.numbers[i], line, _separator(line, between), cells)


def comments(block: Block) -> list[int]:
    if _COMMENT_INITIALS.isdisjoint(map(itemgetter(0), block.lines)):
        return []
    return [i for i, line in enumerate(block.lines) if line.startswith(_COMMENTS)]


def by_shape(block: Block, between: str) -> dict[tuple[str, int], Sequence[int]]:
    """The indexes of the rows of each separator and width."""
    separator, widths = _common_separator(block.lines, between), list(map(len, block.cells))
    if separator and len(set(widths)) == 1:
        return {(separator, widths[0]): range(len(block))}
    each = repeat(separator) if separator else map(_separator, block.lines, repeat(between))
    found: dict[tuple[str, int], Any] = defaultdict(list)
    for i, shape in enumerate(zip(each, widths, strict=False)):
        found[shape].append(i)
    return found


def rows(lines: Iterable[tuple[int, str]], between: str) -> Iterator[Row]:
    """The rows in a file's first few lines."""
    top = dict(lines)
    block = Block(list(top), range(1, len(top) + 1), list(top.values()), [])
    return each_row(cut(iter([block]), between), between)


def each_row(blocks: Iterator[Block], between: str) -> Iterator[Row]:
    return (row_at(block, i, between) for block in blocks for i in range(len(block)))


def cut(blocks: Iterator[Block], between: str, verbatim: bool = False) -> Iterator[Block]:
    """The rows that are not blank, with cells that are not yet stripped.

    `verbatim` is for a job's output, where a quote in a line that does not end in one is text.
    """
    source = _Source(blocks)
    while source.lines or source.read_more():
        lines = source.lines[:]
        separator = _common_separator(lines, between)
        cells: list[Any]
        if separator and separator != " ":
            cells = [None if '"' in it else it.split(separator) for it in lines]
        else:
            cells = [None if '"' in it else _split(it, _separator(it, between)) for it in lines]
        is_row, following = [True] * len(lines), 0
        for i in [i for i, found in enumerate(cells) if not found or found[0][:1] in PADDING]:
            if i < following:
                continue
            if (found := cells[i]) is None:
                own = separator or _separator(lines[i], between)
                found, following = source.quoted_row(i, own, verbatim)
                cells[i] = found
                if following > i + 1:
                    is_row[i + 1 : following] = [False] * (following - i - 1)
            if found and found[0][:1] in PADDING and not "".join(found).strip(PADDING):
                is_row[i] = False
        block = source.take(lines, cells, max(following, len(lines)))
        yield block if all(is_row) else block.where(is_row)


class _Source:
    """The lines that are not yet in rows. To csv, it is those that one row may take."""

    def __init__(self, blocks: Iterator[Block]) -> None:
        csv.field_size_limit(RECORD_LIMIT)
        self._blocks, self._number = filter(None, blocks), 0
        self._offsets: list[int] = []
        self.lines: list[str] = []
        self._readers: dict[str, Iterator[list[str]]] = {}
        self._first, self._next, self._last = "", 0, 0

    def read_more(self) -> bool:
        if block := next(self._blocks, None):
            self._number = self._number or block.numbers[0]
            self._offsets += block.offsets
            self.lines += block.lines
        return bool(block)

    def take(self, lines: list[str], cells: list[Any], used: int) -> Block:
        numbers = range(self._number, self._number + len(lines))
        block = Block(self._offsets[: len(lines)], numbers, lines, cells)
        del self._offsets[:used], self.lines[:used]
        self._number += used
        return block

    def quoted_row(self, index: int, separator: str, verbatim: bool) -> tuple[list[str], int]:
        """Its cells, and the index of the next line. A stray quote spoils its own line alone."""
        line, is_blank = self.lines[index], separator.isspace()
        if not (verbatim and is_blank and not line.endswith('"')):
            self._first = line.strip().replace("\t", " ") if separator == " " else line
            self._next, self._last = index + 1, index + QUOTED_LINE_LIMIT
            try:
                cells = next(self._readers.get(separator) or self._new_reader(separator))
            except csv.Error:
                if not is_blank:
                    return [], index + 1
            else:
                # Tabs often come with no quoting, so two stray quotes must not join their rows.
                if not (is_blank and any("\n" in cell and separator in cell for cell in cells)):
                    return cells, self._next
        return _split(line, separator), index + 1

    def _new_reader(self, separator: str) -> Iterator[list[str]]:
        reader = csv.reader(self, delimiter=separator, skipinitialspace=True, strict=True)
        return self._readers.setdefault(separator, reader)

    def __iter__(self) -> "_Source":
        return self

    def __next__(self) -> str:
        if line := self._first:
            self._first = ""
        elif self._next > self._last or (self._next == len(self.lines) and not self.read_more()):
            raise StopIteration
        else:
            line = self.lines[self._next]
            self._next += 1
        return f"{line}\n"
