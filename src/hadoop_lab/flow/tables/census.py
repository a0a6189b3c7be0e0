"""What a table's rows show the survey, when they are read in one way. It goes by column."""

from collections.abc import Iterator
from functools import partial
from itertools import compress
from typing import Any
from zlib import crc32

from hadoop_lab.flow.blocks import Block
from hadoop_lab.flow.survey import Fact
from hadoop_lab.flow.tables import cells, rows
from hadoop_lab.flow.tables.columns import Column, Rest
from hadoop_lab.flow.tables.form import NUMBER
from hadoop_lab.flow.tables.layout import Layout, value
from hadoop_lab.flow.tables.memo import Memo
from hadoop_lab.flow.tables.style import Testimony, Witness

Table = list[list[str]]  # rows of one width

_MISSING, _WORD = 0, 1  # and NUMBER
_NOTHING_SHOWN = Witness()


class Census:
    def __init__(self, file_name: str, way: Any, layout: Layout) -> None:
        self._file_name, self._way, self._layout = file_name, way, layout
        self._columns: dict[str, Column | Rest] = {**layout.schema.columns, **layout.schema.rest}
        self._witnesses = {
            name: Memo(partial(self._witness, name), len(self._columns)) for name in self._columns
        }
        self._sorts, self._testimony = Memo(_sort), Testimony()

    def facts(self, blocks: Iterator[Block]) -> Iterator[Fact]:
        layout, header = self._layout, self._layout.header
        for block in blocks:
            block = block[block.index(header.offset + 1 if header else 0) :]
            comments = () if layout.schema.verbatim else set(rows.comments(block))
            for (separator, size), indexes in rows.by_shape(block, layout.between).items():
                table = block.cells
                if comments or len(indexes) < len(table):
                    table = [table[i] for i in indexes if i not in comments]
                if table and size:
                    yield from self._facts(table, header.separator if header else separator)
        yield from self._testimony.facts()

    def _facts(self, table: Table, separator: str) -> Iterator[Fact]:
        layout, header, way = self._layout, self._layout.header, self._way
        width = len(header.cells if header else table[0])
        table, witnesses = self._readable(table, width)
        if not table:
            return
        size, counted = min(width, len(table[0])), table
        if layout.wants_numbers or not layout.has_numbers:  # which columns hold numbers is open
            columns = (cells.number_patterns(rows.column(table, i)) for i in range(size))
            sorts = list(map(self._sorts.of, columns))
            for i, column in enumerate(sorts):
                for sort, count in _sorts_counted(table, column, width):
                    yield ("column", width, i), way, sort, count
            if layout.wants_numbers:
                has_number = [NUMBER in row for row in zip(*sorts, strict=True)]
                counted, witnesses = _where(has_number, table, witnesses)
        if counted:
            for column in witnesses:
                yield from self._testimony.hear(column)
            yield ("shape", self._file_name), way, (separator, width), len(counted)
            used = max(_used(counted, width), header.used if header else 0)
            yield ("used", width), way, used, len(counted)

    def _readable(self, table: Table, width: int) -> tuple[Table, list[list[Any]]]:
        """The rows whose cells can all be read, and for each column the witnesses of those."""
        layout = self._layout
        if not all(0 <= i < width for i in layout.places.values()):
            return [], []
        wanted = [*layout.places.items()]
        wanted += [(name, i) for name in layout.schema.rest for i in layout.others(range(width))]
        # Numbers come first, as they soonest show that this is the wrong way to read a row.
        wanted.sort(key=lambda each: self._columns[each[0]].kind not in cells.NUMERIC)
        witnesses: list[list[Any]] = []
        for name, i in wanted:
            column = rows.column(table, i) if i < len(table[0]) else [""] * len(table)
            known = self._witnesses[name]
            found = known.of(self._alike(name, column) if known.is_crowded else column)
            witnesses.append(found)
            if not all(found):
                table, witnesses = _where(found, table, witnesses)
                if not table:
                    break
        return table, witnesses

    def _alike(self, name: str, column: list[str]) -> list[str]:
        """Fewer different cells, which show the same."""
        kind = self._columns[name].kind
        if kind in cells.NUMERIC:
            return cells.number_patterns(column)
        if kind in (cells.text, cells.key):  # which take any cell, and show nothing
            longest = cells.LONGEST_MISSING
            return [cell if len(cell) <= longest else "words" for cell in rows.stripped(column)]
        return column

    def _witness(self, name: str, padded: str) -> Witness | None:
        """None if the cell cannot be read."""
        layout, column, cell = self._layout, self._columns[name], padded.strip(rows.PADDING)
        if layout.wants_numbers and isinstance(column, Rest) and not cells.is_number(cell):
            return _NOTHING_SHOWN
        witness = Witness(self._way, point_is_sure=layout.between == ",")
        try:
            value(witness, name, column, cell)
        except ValueError:
            return None
        return witness if witness.facts else _NOTHING_SHOWN


def _where(
    is_kept: list[Any], table: Table, columns: list[list[Any]]
) -> tuple[Table, list[list[Any]]]:
    return list(compress(table, is_kept)), [list(compress(it, is_kept)) for it in columns]


def _sort(padded: str) -> int:
    cell = padded.strip(rows.PADDING)
    return NUMBER if cells.is_number(cell) else _MISSING if cell.lower() in cells.MISSING else _WORD


def _sorts_counted(table: Table, column: list[int], width: int) -> Iterator[tuple[int, int]]:
    """A word counts as its row's checksum. Form asks only whether there is a second of those."""
    if numbers := column.count(NUMBER):
        yield NUMBER, numbers
    if words := column.count(_WORD):
        worded = (row for row, sort in zip(table, column, strict=True) if sort == _WORD)
        checksums = (crc32(ascii(rows.stripped(row[:width])).encode()) % 1000 for row in worded)
        first = next(checksums)
        second = next((checksum for checksum in checksums if checksum != first), None)
        yield from [(first, words)] if second is None else [(first, words - 1), (second, 1)]


def _used(table: Table, width: int) -> int:
    """The most cells that a row has, without the empty ones at its end."""
    for used in range(len(table[0]), 0, -1):
        if any(row[used - 1].strip(rows.PADDING) for row in table):
            return min(width, used)
    return 0
