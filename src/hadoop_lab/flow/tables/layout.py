"""Where a table's columns are, by a header or without one, and a row's values."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from hadoop_lab.flow.tables import cells, rows
from hadoop_lab.flow.tables.columns import Column, Kind, Rest, find, words
from hadoop_lab.flow.tables.style import IF_DATA, Witness, convert

# What stands where a number should, and in no header: "about 40", #DIV/0!
_FIGURE = re.compile(r"(.* )?\W*\d|#.*[!?]$|(inf|infinity|unknown|tbd)$", re.IGNORECASE)


class Schema(NamedTuple):
    name: str
    columns: Mapping[str, Column]
    rest: Mapping[str, Rest]
    width: int | None
    ragged: bool
    verbatim: bool


def is_words(given: Sequence[str]) -> bool:
    return not any(map(is_figure, given))


def is_figure(cell: str) -> bool:
    return bool(cell and (_FIGURE.match(cell) or cell.lower() in cells.MISSING))


def _names_a_key(cell: str) -> bool:
    return words(cell)[:2][-1:] in (["id"], ["key"], ["name"], ["code"])


def value(read: Kind, name: str, column: Column | Rest, cell: str, index: int | None = None) -> Any:
    """Raises ValueError with the reason to skip the cell's row."""
    if isinstance(column, Rest):
        if not cell and column.kind not in cells.NUMERIC:
            return ""
    elif column.optional and cell.lower() in cells.MISSING:
        return None
    return convert(read, name, column.kind, cell, index)


class Layout:
    def __init__(self, schema: Schema, between: str, header: rows.Row | None = None) -> None:
        self.schema, self.between, self.header, columns = schema, between, header, schema.columns
        self.wants_numbers = any(rest.kind in cells.NUMERIC for rest in schema.rest.values())
        is_numeric = [column.kind in cells.NUMERIC for column in columns.values()]
        self.has_numbers = self.wants_numbers or any(is_numeric)
        self.names = {name: c.names(name) for name, c in columns.items() if c.names(name)}
        self._known = [*self.names.values(), *(column.preferred for column in columns.values())]
        self.places = places = {name: (c.position or 0) - 1 for name, c in columns.items()}
        if list(places.values()) == [0] and not (schema.rest or self.has_numbers):
            self.between = between or "\t"  # spaces do not make a table of a list of names
        given, self.fault = header.cells[: header.used] if header else [], ""
        found = {name: find(names, given, loosely=True) for name, names in self.names.items()}
        if twice := [given[each[0]] for each in found.values() if len(each) > 1]:
            self.fault = f"its header has {twice[0]!r} twice. Rename one of the two."
        missing = [name for name in found if not found[name]]
        self.found, self.is_named = len(found) - len(missing), bool(found) and not missing
        # Unknown names are harmless only if the file is plainly laid out as usual.
        is_usual = len(given) == (schema.width or max(places.values(), default=0) + 1)
        is_usual &= all(each[0] == places[name] for name, each in found.items() if each)
        if lost := [name for name in missing if places[name] < 0 or (given and not is_usual)]:
            has = f"Its columns are {', '.join(given)[:200]}" if given else "It has no header"
            self.fault = (
                f"no column is named {' or '.join(self.names[lost[0]])}. {has}. Name that column "
                f"in the header, or see the job's --help. {IF_DATA if given else ''}"
            )
        found |= {name: find(c.preferred, given) for name, c in columns.items() if c.preferred}
        places |= {name: each[0] for name, each in found.items() if each}
        self.headings = {name: given[i] for name, i in places.items() if 0 <= i < len(given)}

    def is_header(self, row: rows.Row) -> bool:
        """Whether the row names columns. No other row has a say."""
        given, names = row.cells, self.names.values()
        if names and all(find(each, given) for each in names):
            return is_words(given) or not self.reads(given)
        if not is_words(given) or row.is_comment or row.filled < 2 or row.separator == " ":
            return False
        loosely = not self.reads(given)
        return _names_a_key(given[0]) or any(find(each, given, loosely) for each in self._known)

    def may_be_heading(self, cell: str) -> bool:
        """No row is a header that has no such cell."""
        return _names_a_key(cell) or any(find(each, [cell], loosely=True) for each in self._known)

    def others(self, indexes: Iterable[int]) -> list[int]:
        """Those that are left for a Rest."""
        return [i for i in indexes if i not in self.places.values()]

    def reads(self, given: Sequence[str]) -> bool:
        with suppress(ValueError):
            self.values(given, len(given), Witness(), ())
            return bool(given) and (not self.wants_numbers or any(map(cells.is_number, given)))
        return False

    def values(self, given: Sequence[str], width: int, read: Kind, others: Iterable[int]) -> Any:
        """Raises ValueError with the reason to skip the row."""
        given, found = [*given, *[""] * (width - len(given))], dict[str, Any]()
        for name, column in self.schema.columns.items():
            if not 0 <= (i := self.places[name]) < width:
                raise ValueError(f"there is no column {i + 1} for {name}")
            found[name] = value(read, name, column, given[i], i)
        for name, rest in self.schema.rest.items():
            found[name] = [value(read, name, rest, given[i], i) for i in self.others(others)]
        return found


def find_header(schema: Schema, top: list[Any], stated: str | None, must: bool) -> Layout | None:
    """The line that names the most columns, or else a first full row that cannot be data."""
    found, plain, is_first = [], Layout(schema, "\t"), True
    for number, (offset, line) in enumerate(top, start=1):
        marks = [mark for mark in rows.SEPARATORS.rstrip() if mark in re.sub('"[^"]*"', "", line)]
        between = stated or Layout(schema, "".join(marks[:1]).strip()).between
        for row in rows.rows([(offset, line)], between):
            is_full = row.filled > 1 and not row.is_comment and bool(marks or stated)
            is_odd = is_first and is_full and is_words(row.cells) and all(row.cells[1 : row.used])
            is_header = plain.is_header(row) or (is_odd and not plain.reads(row.cells))
            if is_header or (must and row.cells):
                layout = Layout(schema, between, row._replace(number=number))
                found.append(((-layout.found, not is_full, row.is_comment, number), layout))
            is_first &= not is_full
    return min(found)[1] if found else None
