"""Where a file's data and columns are, if it has a given separator. Only its top is looked at."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import takewhile

from hadoop_lab.flow.tables import cells
from hadoop_lab.flow.tables.columns import Column, find, words
from hadoop_lab.flow.tables.rows import Row

HEADER_PROPERTY = "hlab.table.header"
_HEADER_DEPTH = 30
_HEADER_WORDS = {"id", "key", "name", "code"}


class Layout:
    def __init__(
        self,
        top: Sequence[Row],
        columns: Mapping[str, Column],
        usual_width: int | None,
        has_header: bool | None,
    ) -> None:
        self._top = top
        self._names = {name: c.names(name) for name, c in columns.items() if c.names(name)}
        widths = Counter(len(row.cells) for row in top if row.cells and not row.is_comment)
        self.width = max(widths, key=lambda width: (widths[width], width), default=1)
        self._full = [row for row in top if self.is_full(row)]
        self.numeric = [index for index in range(self.width) if self._holds_numbers(index)]
        self.fault: str | None = None
        self.header = None if has_header is False else self._named_header()
        self.is_named = self.header is not None
        if has_header is not False and not self.header:
            self.header = self._guessed_header()
        if has_header and not self.header:
            self.header = next(iter(self._full), None)
        self.body = [row for row in top if not self.header or row.number > self.header.number]
        if self.header:
            self.width = max(len(self.header.cells), 1)
        # Without the empty column that a separator at the end of each row makes.
        with_header = [self.header, *self._full] if self.header else self._full
        self.used_width = max(
            (i + 1 for row in with_header for i, c in enumerate(row.cells[: self.width]) if c),
            default=self.width,
        )
        self.places = self._place(columns, usual_width)

    def is_full(self, row: Row) -> bool:
        """Unlike a title or a comment."""
        return row.filled >= min(2, self.width) and not row.is_comment

    def _holds_numbers(self, index: int) -> bool:
        column = [row.cells[index] for row in self._full if len(row.cells) == self.width]
        known = [cell for cell in column if cell.lower() not in cells.MISSING]
        return sum(map(cells.is_number, known)) * 2 >= max(len(known), 1)

    def _named_header(self) -> Row | None:
        for row in self._top[:_HEADER_DEPTH] if self._names else ():
            if all(find(names, row.cells) for names in self._names.values()) and not (
                any(map(cells.is_number, row.cells)) and self._has_number(row)
            ):
                return row
        return None

    def _has_number(self, row: Row) -> bool:
        return any(cells.is_number(cell) for i, cell in enumerate(row.cells) if i in self.numeric)

    def _guessed_header(self) -> Row | None:
        """Words above columns of numbers, or in a table of text words such as "id"."""
        if self.numeric:
            above = takewhile(lambda row: not self._has_number(row), self._full)
            fitting = [
                row
                for row in above
                if len(row.cells) > self.numeric[-1]
                and not any(row.cells[self.width :])
                and not any(_is_spoilt_number(row.cells[i]) for i in self.numeric)
            ]
            return max(fitting, key=lambda row: row.filled, default=None)
        known = _HEADER_WORDS.union(*self._names.values())
        for row in self._full[:1]:
            spelled = [words(cell) for cell in row.cells]
            is_brief = all(len(each) <= 3 and not any(map(str.isdigit, each)) for each in spelled)
            if is_brief and any(each[-1] in known for each in spelled if each):
                return row
        return None

    def _place(self, columns: Mapping[str, Column], usual_width: int | None) -> dict[str, int]:
        places = {name: (column.position or 0) - 1 for name, column in columns.items()}
        header = self.header.cells[: self.used_width] if self.header else []
        found = {name: find(names, header, loosely=True) for name, names in self._names.items()}
        if twice := [header[each[0]] for each in found.values() if len(each) > 1]:
            self.fault = f"its header has {twice[0]!r} twice. Rename one of the two."
        missing = [name for name in found if not found[name]]
        # Unknown names are harmless only if the file is plainly laid out as usual.
        is_usual = len(header) == (usual_width or max(places.values(), default=0) + 1) and all(
            each[0] == places[name] for name, each in found.items() if each
        )
        if lost := [name for name in missing if places[name] < 0 or (header and not is_usual)]:
            has = f"Its columns are {', '.join(header)[:200]}" if header else "It has no header"
            self.fault = (
                f"no column is named {' or '.join(self._names[lost[0]])}. {has}. "
                "Name that column in the header, or see the job's --help."
            ) + (f" If that line is data, add -D {HEADER_PROPERTY}=no" if header else "")
        self.is_named = bool(found) and not missing
        found |= {name: find(c.preferred, header) for name, c in columns.items() if c.preferred}
        return places | {name: each[0] for name, each in found.items() if each}


def _is_spoilt_number(cell: str) -> bool:
    """Such as n/a, #DIV/0! or "about 40", which no header would hold."""
    word = cell.lower()
    is_error = word in ("inf", "infinity") or (word.startswith("#") and word.endswith(("!", "?")))
    has_figure = any(re.match(r"\W*\d", each) for each in word.split())
    return is_error or has_figure or word in cells.MISSING
