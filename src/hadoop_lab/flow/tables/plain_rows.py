"""The rows that have nothing odd about them, read by column. Any other is left to Form.values."""

from collections.abc import Iterator
from functools import partial
from itertools import repeat
from typing import Any

from hadoop_lab.flow.blocks import Block
from hadoop_lab.flow.tables import cells, rows
from hadoop_lab.flow.tables.columns import Column, Rest
from hadoop_lab.flow.tables.form import TOTALS, Form, Record
from hadoop_lab.flow.tables.layout import is_figure, value
from hadoop_lab.flow.tables.memo import Memo

Table = list[list[str]]  # rows of the form's width

_ODD = object()  # which no Memo keeps, so that each such cell is noticed


class PlainRows:
    def __init__(self, form: Form) -> None:
        self._form, layout = form, form.layout
        self._columns: dict[str, Column | Rest] = {**layout.schema.columns, **layout.schema.rest}
        self._values = {
            name: Memo(partial(self._value, name), len(self._columns)) for name in self._columns
        }
        self._shortcuts = {
            name: cells.shortcut(column.kind, form.style.mark)
            for name, column in self._columns.items()
        }
        self._has_odd_cell = False
        self._is_figure, self._may_be_heading = Memo(is_figure), Memo(layout.may_be_heading)
        self._odd_starts = TOTALS | {layout.header.cells[0].casefold() if layout.header else ""}
        self._has_any = (
            all(0 <= i < form.width for i in layout.places.values())
            and bool(form.others or not layout.wants_numbers)
            and form.used > 0
        )

    def records(self, block: Block, numbers: list[int]) -> list[Any] | None:
        """Each row's record, or None."""
        form, layout = self._form, self._form.layout
        indexes = rows.by_shape(block, layout.between).get((form.separator, form.width))
        if not (indexes and self._has_any):
            return None
        is_whole = len(indexes) == len(block)
        table = block.cells if is_whole else [block.cells[i] for i in indexes]
        records: list[Any] = list(self._records(table, odd := set(self._odd_rows(table))))
        for i in odd:
            records[i] = None
        if not is_whole:
            records = list(map(dict(zip(indexes, records, strict=True)).get, range(len(block))))
        above = block.index(layout.header.offset) if layout.header else 0
        for i in (*range(above), *rows.comments(block)):
            records[i] = None
        headings = layout.headings
        for record, number in zip(records, numbers, strict=True):
            if record is not None:
                record.number, record.headings = number if number > 0 else 0, headings
        return records

    def _odd_rows(self, table: Table) -> Iterator[int]:
        """Those that may be totals or a header, or may have too few or too many cells."""
        form, layout = self._form, self._form.layout
        starts = list(map(str.casefold, rows.stripped(rows.column(table, 0))))
        if not self._odd_starts.isdisjoint(starts):
            yield from (i for i, start in enumerate(starts) if start in self._odd_starts)
        if layout.schema.ragged:
            for i, row in enumerate(table):
                is_short = form.used > 1 and not row[form.used - 1].strip(rows.PADDING)
                if is_short or "".join(row[form.used :]).strip(rows.PADDING):
                    yield i
        if not layout.has_numbers:
            yield from self._possible_headers(table)

    def _possible_headers(self, table: Table) -> Iterator[int]:
        words: Any = range(len(table))
        for place in range(self._form.width):
            words = [i for i in words if not self._is_figure[table[i][place].strip(rows.PADDING)]]
        for i in words:
            given = rows.stripped(table[i])
            if any(self._may_be_heading.of(given)) or any(given[j] for j in self._form.one_word):
                yield i

    def _records(self, table: Table, odd: set[int]) -> Iterator[Record]:
        layout = self._form.layout
        columns = [self._column(name, table, i, odd) for name, i in layout.places.items()]
        for name in layout.schema.rest:
            rest = [self._column(name, table, i, odd) for i in layout.others(self._form.others)]
            columns.append(list(map(list, _by_row(rest, len(table)))))
        return map(Record, map(zip, repeat(list(self._columns)), _by_row(columns, len(table))))

    def _column(self, name: str, table: Table, index: int, odd: set[int]) -> list[Any]:
        self._has_odd_cell = False
        column, known = rows.column(table, index), self._values[name]
        if known.is_crowded and (shortcut := self._shortcuts[name]):
            is_simple, read = shortcut[0].fullmatch, shortcut[1]
            values = [read(it) if is_simple(it) else known[it] for it in rows.stripped(column)]
        else:
            values = known.of(column)
        if self._has_odd_cell:
            odd.update(i for i, found in enumerate(values) if found is _ODD)
        return values

    def _value(self, name: str, cell: str) -> Any:
        try:
            column, read = self._columns[name], self._form.style.silently
            return value(read, name, column, cell.strip(rows.PADDING))
        except Exception:  # Form.values will meet it again, unless it has a reason to skip the row
            self._has_odd_cell = True
            return _ODD


def _by_row(columns: list[list[Any]], count: int) -> Iterator[tuple[Any, ...]]:
    return zip(*columns, strict=True) if columns else repeat((), count)
