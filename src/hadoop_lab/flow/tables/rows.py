"""Lines cut into cells."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hadoop_lab.task.spec import RECORD_LIMIT

SPACE, GAP = " ", "  "  # any white space; a tab or at least two spaces
QUOTED_LINE_LIMIT = 500  # past this, an open quote is taken for a stray one

_GAP = re.compile(r" *\t *| {2,}")
_PADDING = " \t\n\xa0\u3000\ufeff\0"

Lines = Iterable[tuple[int, str]]


class Row(NamedTuple):
    offset: int
    number: int  # of its first line
    line: str
    cells: list[str]  # none if its quotes do not pair up

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def is_comment(self) -> bool:
        return self.line.startswith(("# ", "// "))


def split(line: str, separator: str) -> list[str]:
    """Without regard to quotes."""
    if separator == SPACE:
        return re.split(r"[ \t]+", line.strip())
    return _GAP.split(line.strip()) if separator == GAP else line.split(separator)


def rows(lines: Lines, separator: str, verbatim: bool = False) -> Iterator[Row]:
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
        is_text = verbatim and separator.isspace() and not line.endswith('"')
        if '"' not in line or is_text or separator == GAP:
            cells = split(line, separator)
        else:
            first = line.strip().replace("\t", " ") if separator == SPACE else line
            reader = csv.reader(
                continued(first), delimiter=separator, skipinitialspace=True, strict=True
            )
            try:
                cells = next(reader)
                for _ in range(reader.line_num - 1):
                    ahead.popleft()
            except csv.Error:
                cells = split(line, separator) if separator.isspace() else []
        cells = [cell.strip(_PADDING) for cell in cells]
        if any(cells) or not cells:
            yield Row(offset, number, line, cells)
