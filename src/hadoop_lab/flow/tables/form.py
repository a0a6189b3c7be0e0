"""One file's form, as the survey settles it, and the rows that fit that form."""

from collections.abc import Mapping
from typing import Any

from hadoop_lab.flow.survey import answers
from hadoop_lab.flow.tables import rows
from hadoop_lab.flow.tables.layout import Layout, is_words
from hadoop_lab.flow.tables.rows import Row
from hadoop_lab.flow.tables.style import IF_DATA, NAME_SEPARATOR, Style, stated
from hadoop_lab.flow.tally import Ambiguous

TOTALS = {"total", "totals", "total:", "subtotal", "grand total"}
NUMBER = -1  # in the survey of a column, where a word stands for its row's checksum


class Record(dict[str, Any]):
    """A row's values, by the job's names for its columns."""

    __slots__ = ("__dict__", "headings", "number")
    number: int  # among its file's rows of data, from 1
    headings: Mapping[str, str]  # what the file's header calls those columns


class Form:
    def __init__(self, layout: Layout, shape: tuple[str, int], style: Style, ways: Any) -> None:
        self.layout, self.style, (self.separator, self.width) = layout, style, shape
        # Without the empty column that a separator at the end of each row makes.
        self.used = max(answers(style.facts, ways, "used", self.width), default=self.width)
        columns = [answers(style.facts, ways, "column", self.width, i) for i in range(self.used)]
        numeric = [i for i, c in enumerate(columns) if c[NUMBER] * 2 >= c.total() > 0]
        self.one_word = [i for i, c in enumerate(columns) if c[NUMBER] and len(c) == 2]
        self.others = numeric if layout.wants_numbers else range(self.used)  # for a Rest

    def stands_out(self, row: Row) -> bool:
        """Whether it is the input's only row of words in a column of numbers."""
        is_full = row.used >= self.used and row.separator == self.separator and not row.is_comment
        return is_full and any(row.cells[i] for i in self.one_word) and is_words(row.cells)

    def values(self, row: Row, number: int) -> Record:
        """Raises ValueError with the reason to skip a row. Stops at one that may be data."""
        layout, given, verbatim = self.layout, row.cells, self.layout.schema.verbatim
        if not given or (row.is_comment and not verbatim):
            raise ValueError("it is a comment" if given else "it has a stray quote")
        if layout.header and row.offset < layout.header.offset:
            if row.filled > 1 and row.separator == self.separator and layout.reads(given):
                raise Ambiguous("is above the header. Move it, or start it with '# '.")
            raise ValueError("it is above the table")
        if given[0].lower() in TOTALS and not verbatim:
            raise ValueError("it is a row of totals")
        if not layout.has_numbers:  # so that a header would pass for data
            self._refuse_header(row)
        try:
            self._check_width(row)
            if layout.wants_numbers and not self.others:
                raise ValueError("no column holds numbers")
            is_longer = layout.schema.ragged and not layout.wants_numbers and row.used > self.used
            others = range(row.used) if is_longer else self.others
            record = Record(layout.values(given, self.width, self.style, others))
        except Ambiguous:
            raise
        except ValueError:
            self._refuse_header(row)
            is_cut = len(given) == self.width or stated(self.style.file, "separator")
            for other in () if is_cut and row.separator == self.separator else rows.SEPARATORS:
                again = rows.split(row.line, other)
                if other != self.separator and len(again) == self.width and layout.reads(again):
                    raise Ambiguous(f"lacks most rows' separator. {NAME_SEPARATOR}") from None
            raise
        record.number, record.headings = number, layout.headings
        return record

    def _refuse_header(self, row: Row) -> None:
        layout, header = self.layout, self.layout.header
        if header and str(row.cells).lower() == str(header.cells).lower():
            raise ValueError("it repeats the header")
        if is_words(row.cells) and stated(self.style.file, "header") is not False:
            is_header = layout.is_header(row) or self.stands_out(row)
            if is_header and (not header or Layout(layout.schema, "", row).found > 1):
                raise Ambiguous(f"looks like a header below the top. {IF_DATA}")

    def _check_width(self, row: Row) -> None:
        layout, size, ragged = self.layout, len(row.cells), self.layout.schema.ragged
        is_phrase = row.separator == " " != self.separator and not layout.has_numbers
        if is_phrase or (ragged and not layout.header and row.used == 1 < self.used):
            size = 1  # as a title is
        # Spaces cannot show an empty cell, so a short row's cells may all have moved.
        is_long = row.used > self.width and size > 1
        is_short = size < self.width and (row.separator == " " or size == 1)
        if not (is_long or is_short) or (ragged and size > 1):
            return
        fault = f"has {size} field(s), not {self.width}"
        if self.separator == " " and size > 1 and not (is_words(row.cells) and layout.has_numbers):
            raise Ambiguous(f"{fault}. Between spaces, a value with a space needs quotes.")
        if (ragged or (is_long and not layout.header)) and layout.reads(row.cells):
            raise Ambiguous(f"{fault}. Fix it, or if it is not data start it with '# '.")
        raise ValueError(f"it {fault}")
