"""A table, in whichever form it was saved.

Every task decides on the form from the top of the file, so splits cannot change the answer.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any

from hadoop_lab.flow.tables import cells, rows
from hadoop_lab.flow.tables.columns import Column, Rest
from hadoop_lab.flow.tables.reading import IS_TOTALS, TOTALS, Reading, Schema, setting
from hadoop_lab.flow.tables.rows import GAP, SPACE
from hadoop_lab.flow.tally import Tally
from hadoop_lab.task.lines import TextFile
from hadoop_lab.task.spec import JobError

SEPARATOR_PROPERTY = "hlab.table.separator"
TOP_LINES = 200
# Commas come after the others because they also turn up inside numbers and text.
_SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": SPACE}

Records = Iterator[tuple[int, dict[str, Any]]]


class Table:
    """A step's `records`: each row as a Record, a dict of the named columns.

    `name` is the group of its counters, and `width` the usual number of columns. `ragged` lets
    rows differ in width. `verbatim` is for a job's output, where quotes and "total" are data.
    """

    def __init__(
        self,
        name: str,
        /,
        *,
        width: int | None = None,
        ragged: bool = False,
        verbatim: bool = False,
        **columns: Column | Rest,
    ) -> None:
        single = {key: each for key, each in columns.items() if isinstance(each, Column)}
        rest = {key: each for key, each in columns.items() if isinstance(each, Rest)}
        self.schema = Schema(name, single, rest, width, ragged, verbatim)

    def __call__(self, file: TextFile) -> Records:
        return _records(file, self.reading(file))

    def reading(self, file: TextFile) -> Reading:
        """The separator under which the job's columns make sense."""
        top, conf = list(islice(file, TOP_LINES)), file.context.job_conf
        if stated := setting(conf, SEPARATOR_PROPERTY, _SEPARATORS):
            return Reading(self.schema, top, stated, conf)
        text = "".join(line for _, line in top)
        present = [each for each in _SEPARATORS.values() if each in text or each == "\t"]
        tried: list[Reading] = []
        for separator in present + [GAP] * (GAP in text):
            tried.append(reading := Reading(self.schema, top, separator, conf))
            reads_all = reading.score == len(reading.layout.body) > 0
            if reads_all and reading.layout.width > 1 and self._is_plausible(reading):
                return reading
        splitting = [each for each in tried if each.layout.width > 1 and self._is_plausible(each)]
        best = max((each.score for each in splitting), default=0)
        if best == 0:
            named = [each for each in splitting if each.layout.is_named]
            return tried[0] if tried[0].score else [*named, *splitting, *tried][0]
        fitting = [each for each in splitting if each.score >= 0.8 * best]
        if fitting[0].separator == SPACE:
            return max(fitting, key=lambda each: each.score)
        return fitting[0]

    def _is_plausible(self, reading: Reading) -> bool:
        """Spaces do not make a table of a list of names."""
        positions = [column.position for column in self.schema.columns.values()]
        is_list = positions == [1] and not self.schema.rest
        return not (is_list and reading.separator == SPACE and not reading.layout.is_named)


class AnyOf:
    """For each file, the first of several tables that fits it."""

    def __init__(self, *tables: Table) -> None:
        self.tables = tables

    def __call__(self, file: TextFile) -> Records:
        tried = []
        for table in self.tables:
            tried.append(reading := table.reading(file))
            layout = reading.layout
            is_its_shape = layout.is_named or table.schema.width in (None, layout.used_width)
            if is_its_shape and reading.score * 2 >= max(len(layout.body), 1):
                return _records(file, reading)
        return _records(file, max(tried, key=lambda each: (each.score, each.layout.is_named)))


def _records(file: TextFile, reading: Reading) -> Records:
    if reading.fault:
        raise JobError(reading.fault)
    tally, header, number = Tally(file, reading.schema.name), reading.layout.header, 0
    first_line = header.number + 1 if header else reading.first_line
    names = dict(enumerate(header.cells if header else []))
    headings = {name: names[i] for name, i in reading.layout.places.items() if i in names}
    sums = cache(lambda: _sums(file, reading))
    for row in rows.rows(file, reading.separator, reading.schema.verbatim):
        if row.offset >= file.end:
            break
        if header and row.number == header.number:
            continue
        if row.number >= first_line:
            number += 1
            reading.glance(row)
        if not file.owns(row.offset):
            continue
        try:
            record = reading.values(row)
            # In a job's output "total" is a word like any other, unless its figure gives it away.
            if row.cells[0].lower() in TOTALS and number > 2 and _is_sum(record, sums()):
                raise ValueError(IS_TOTALS)
        except ValueError as reason:
            tally.skip(row.offset, row.number, row.line, reason)
        else:
            tally.read(row.offset)
            record.number, record.headings = number, headings
            yield row.offset, record
    for note in reading.notes:
        file.context.note(f"{tally.name}: {note}")


def _sums(file: TextFile, reading: Reading) -> dict[str, Any]:
    columns = reading.schema.columns
    sums = {name: 0 for name, column in columns.items() if column.kind in cells.NUMERIC}
    for row in rows.rows(file, reading.separator, reading.schema.verbatim):
        with suppress(ValueError):
            record = reading.values(row)
            sums = {name: total + (record[name] or 0) for name, total in sums.items()}
    return sums


def _is_sum(record: dict[str, Any], sums: dict[str, Any]) -> bool:
    """Whether it equals all the other rows together. `sums` include the row itself."""
    return any(total and total == 2 * (record[name] or 0) for name, total in sums.items())
