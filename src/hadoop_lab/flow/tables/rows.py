"""Lines cut into cells."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hadoop_lab.task.spec import RECORD_LIMIT

BLANKS = ""  # as a separator: tabs in a line that has one, and otherwise spaces
SEPARATORS = "\t;|, "  # commas come late because they also turn up inside numbers and text
QUOTED_LINE_LIMIT = 500  # past this, an open quote is taken for a stray one

_PADDING = " \t\n\xa0\u3000\ufeff\0"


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
        return self.line.startswith(("# ", "// ", "sep=", "```"))

    @property
    def used(self) -> int:
        """Its width without the empty cells at the end."""
        return next((width for width in range(len(self.cells), 0, -1) if self.cells[width - 1]), 0)


def split(line: str, separator: str) -> list[str]:
    """Without regard to quotes. In a line typed in columns, one space may join two words."""
    cells = line.split(separator)
    if separator == " ":
        cells = re.split(r" *\t *| {2,}", line.strip())
        if len(cells) < 2 or re.search(r"\d \S|\S -?\d", line):
            cells = re.split(r"[ \t]+", line.strip())
    return [cell.strip(_PADDING) for cell in cells]


def rows(lines: Iterable[tuple[int, str]], between: str, verbatim: bool = False) -> Iterator[Row]:
    """The rows that are not blank. A stray quote spoils its own line and no other.

    `verbatim` is for a job's output, where a quote in a line that does not end in one is text.
    """
    csv.field_size_limit(RECORD_LIMIT)
    source = enumerate(lines, start=1)
    ahead: deque[tuple[int, tuple[int, str]]] = deque()

    def continued(line: str) -> Iterator[str]:
        yield f"{line}\n"
        for index in range(QUOTED_LINE_LIMIT):
            if index == len(ahead):
                if (following := next(source, None)) is None:
                    return
                ahead.append(following)
            yield f"{ahead[index][1][1]}\n"

    while item := ahead.popleft() if ahead else next(source, None):
        number, (offset, line) = item
        separator = between or ("\t" if "\t" in line else " ")
        cells, is_blank = split(line, separator), separator.isspace()
        if '"' in line and not (verbatim and is_blank and not line.endswith('"')):
            first = line.strip().replace("\t", " ") if separator == " " else line
            reader = csv.reader(
                continued(first), delimiter=separator, skipinitialspace=True, strict=True
            )
            try:
                quoted = next(reader)
                # Tabs often come with no quoting, so two stray quotes must not join their rows.
                if not (is_blank and any("\n" in c and separator in c for c in quoted)):
                    cells = [cell.strip(_PADDING) for cell in quoted]
                    for _ in range(reader.line_num - 1):
                        ahead.popleft()
            except csv.Error:
                cells = cells if is_blank else []
        if any(cells) or not cells:
            yield Row(offset, number, line, separator, cells)
