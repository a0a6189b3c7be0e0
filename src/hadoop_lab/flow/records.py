"""Records that are not one line each."""

from collections.abc import Iterator
from typing import Any

from hadoop_lab.task.lines import TextFile
from hadoop_lab.task.spec import RECORD_LIMIT, JobError


class Csv:
    """A step's `records`: each row as a dict by the file's header, or without one as a list.

    Other keywords go to `csv.reader`. Blank lines are skipped.
    """

    def __init__(self, header: bool = True, **dialect: Any) -> None:
        self.header, self.dialect = header, {"strict": True, **dialect}

    def __call__(self, file: TextFile) -> Iterator[tuple[int, Any]]:
        rows = self.rows(file)
        if not self.header:
            yield from rows
            return
        _, names = next(rows, (0, []))
        if len(set(names)) < len(names):
            raise JobError(f"its header names a column twice: {names}")
        for offset, row in rows:
            if len(row) != len(names):
                raise JobError(
                    f"the row at byte {offset} has {len(row)} fields, but the header has "
                    f"{len(names)}: {str(row)[:200]}"
                )
            yield offset, dict(zip(names, row, strict=True))

    def rows(self, file: TextFile) -> Iterator[tuple[int, list[str]]]:
        """Every row that is not blank, the header too, with the offset at which it starts."""
        import csv

        starts: list[int] = []

        def lines() -> Iterator[str]:
            for offset, line in file:
                if not starts:
                    starts.append(offset)
                yield line + "\n"

        csv.field_size_limit(RECORD_LIMIT)
        try:
            for row in csv.reader(lines(), **self.dialect):
                start = starts.pop()
                if row:
                    yield start, row
        except csv.Error as fault:
            raise JobError(
                f"the row at byte {starts[0]} is not CSV ({fault}). Look for a stray quote."
            ) from None
