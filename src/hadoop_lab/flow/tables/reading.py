"""One way to read one file: a separator, the layout that follows from it, and the rows' values."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from hadoop_lab.flow.tables import cells, rows
from hadoop_lab.flow.tables.columns import Column, Kind, Rest
from hadoop_lab.flow.tables.layout import HEADER_PROPERTY, Layout
from hadoop_lab.flow.tables.rows import GAP, SPACE, Row
from hadoop_lab.task.spec import JobError

DECIMAL_PROPERTY = "hlab.table.decimal"
IS_TOTALS = "it is a row of totals"
TOTALS = {"total", "totals", "total:", "subtotal", "grand total"}
_SPACES_HINT = "spaces separate its fields, so a value with a space needs quotes; or use tabs"


class Record(dict[str, Any]):
    """A row's values, by the job's names for its columns."""

    number: int  # among its file's rows of data, from 1
    headings: Mapping[str, str]  # what the file's header calls those columns


class Schema(NamedTuple):
    name: str
    columns: Mapping[str, Column]
    rest: Mapping[str, Rest]
    width: int | None
    ragged: bool
    verbatim: bool


def setting(conf: Mapping[str, str], name: str, choices: Mapping[str, Any]) -> Any:
    if name in conf and conf[name] not in choices:
        raise JobError(f"{name} is {conf[name]!r}. Give it one of: {' '.join(choices)}")
    return choices.get(conf.get(name, ""))


class Reading:
    def __init__(
        self, schema: Schema, top: rows.Lines, separator: str, conf: Mapping[str, str]
    ) -> None:
        self.schema, self.separator = schema, separator
        self.notes: list[str] = []
        has_header = setting(conf, HEADER_PROPERTY, {"yes": True, "no": False})
        top_rows = list(rows.rows(top, separator, schema.verbatim))
        self.layout = layout = Layout(top_rows, schema.columns, schema.width, has_header)
        self._others = [i for i in range(layout.used_width) if i not in layout.places.values()]
        self._mark = self._decimal_mark(conf)
        self._labels: dict[int, cells.Spellings] = {}
        wanted: dict[str, Column | Rest] = {**schema.columns, **schema.rest}
        self._kinds = {n: self._bind(c.kind, layout.places.get(n, -1)) for n, c in wanted.items()}
        good = [row for row in layout.body if layout.is_full(row) and self._reads(row)]
        self.score = 0 if self.fault else len(good)
        self.first_line = good[0].number if good and not layout.header else 0
        if layout.header and not layout.is_named and has_header is None:
            self.notes.append(
                f"Took {layout.header.line[:80]!r} for a header. "
                f"If it is data, add -D {HEADER_PROPERTY}=no"
            )
        if not layout.header and schema.width not in (None, layout.used_width):
            places = ", ".join(f"{name} from {i + 1}" for name, i in layout.places.items())
            self.notes.append(
                f"No header, and {layout.used_width} columns, not {schema.width}. Took {places}."
            )

    @property
    def fault(self) -> str | None:
        """Why the file cannot be read like this at all."""
        body = self.layout.body
        if self.separator == SPACE and not self.schema.ragged:
            data = [row for row in body if any(map(cells.is_number, row.cells))] or body
            odd = [row for row in data if len(row.cells) != self.layout.width]
            if len(odd) > 2 + len(data) // 4:
                return f"its rows differ in width, as line {odd[0].number} does: {_SPACES_HINT}."
        return self.layout.fault

    def _column(self, index: int) -> list[str]:
        return [row.cells[index] for row in self.layout.body if 0 <= index < len(row.cells)]

    def _decimal_mark(self, conf: Mapping[str, str]) -> str | None:
        if mark := setting(conf, DECIMAL_PROPERTY, {"point": ".", "comma": ","}):
            return str(mark)
        schema, layout = self.schema, self.layout
        wanted = [layout.places[n] for n, c in schema.columns.items() if c.kind in cells.NUMERIC]
        if any(rest.kind in cells.NUMERIC for rest in schema.rest.values()):
            wanted += layout.numeric
        own = [cell for index in wanted for cell in self._column(index)]
        others = (cell for index in layout.numeric for cell in self._column(index))
        if mark := cells.decimal_mark(own) or cells.decimal_mark(others):
            return mark
        if self.separator == ";":  # as spreadsheets save where the decimal mark is a comma
            return None
        doubtful = list(filter(cells.is_ambiguous, own))
        if doubtful and self.separator != "," and all("." in c and c[-1] == "0" for c in doubtful):
            return None  # 41.000 and 58.500 are as likely to be thousands
        if doubtful:
            self.notes.append(
                f"Read {doubtful[0]} as {cells.number(doubtful[0])}. "
                f"If the decimal mark is a comma, add -D {DECIMAL_PROPERTY}=comma"
            )
        return "."

    def _bind(self, kind: Kind, index: int) -> Kind:
        if kind is cells.label:
            self._labels[index] = cells.Spellings(self._column(index), self.notes.append)
            return self._labels[index]
        return partial(kind, mark=self._mark) if kind in cells.NUMERIC else kind

    def _reads(self, row: Row) -> bool:
        try:
            self._values(row)
        except ValueError as fault:
            return isinstance(fault, cells.AmbiguousNumber)
        return True

    def glance(self, row: Row) -> None:
        """See a row of another split, so that every task comes to the same spellings."""
        for index, spellings in self._labels.items():
            if 0 <= index < len(row.cells):
                spellings(row.cells[index])

    def values(self, row: Row) -> Record:
        """Raises ValueError with the reason to skip the row."""
        header = self.layout.header
        if row.number < (header.number if header else self.first_line):
            if not header and self.layout.is_full(row):
                self._values(row)
            raise ValueError("it is above the table")
        try:
            return self._values(row)
        except cells.AmbiguousNumber as fault:
            raise JobError(
                f"{fault} on line {row.number} could have a decimal mark or a thousands separator. "
                f"Say which the decimal mark is: -D {DECIMAL_PROPERTY}=comma, or =point."
            ) from None

    def _values(self, row: Row) -> Record:
        layout, given = self.layout, row.cells
        if not given:
            raise ValueError("it has a stray quote")
        if layout.header and given == layout.header.cells:
            raise ValueError("it repeats the header")
        if given[0].lower() in TOTALS and not self.schema.verbatim:
            raise ValueError(IS_TOTALS)
        try:
            return self._convert(given)
        except ValueError:
            if self.separator in ("\t", GAP) and len(given) < layout.width and all(given):
                for spaces in (GAP, SPACE):  # typed where the other rows have tabs
                    if len(again := rows.split(row.line, spaces)) == layout.width:
                        return self._convert(again)
            raise

    def _convert(self, given: list[str]) -> Record:
        layout, schema = self.layout, self.schema
        extra = len(given) - layout.width
        if extra:
            # Spaces cannot show an empty cell, so a short row's cells may all have moved.
            is_short = extra < 0 and (self.separator in (SPACE, GAP) or len(given) == 1)
            is_odd = is_short or any(given[layout.width :])
            if is_odd and not (schema.ragged and len(given) > 1):
                hint = f"; {_SPACES_HINT}" if extra > 0 and self.separator == SPACE else ""
                raise ValueError(f"it has {len(given)} field(s), not {layout.width}{hint}")
        record = Record()
        for name, column in schema.columns.items():
            record[name] = self._cell(name, given, layout.places[name], column.optional)
        for name, rest in schema.rest.items():
            if rest.kind in cells.NUMERIC:
                places = [index for index in self._others if index in layout.numeric]
                if not places:
                    raise ValueError("no column holds numbers")
                record[name] = [self._cell(name, given, index, False) for index in places]
            else:
                late = [i for i in range(layout.used_width, len(given)) if any(given[i:])]
                padded = given + [""] * -extra
                record[name] = [rest.kind(padded[index]) for index in self._others + late]
        return record

    def _cell(self, name: str, given: list[str], index: int, optional: bool) -> Any:
        if index >= self.layout.width:
            raise ValueError(f"there is no column {index + 1} for {name}")
        cell = given[index] if 0 <= index < len(given) else ""
        if optional and cell.lower() in cells.MISSING:
            return None
        try:
            if not cell:
                raise ValueError("is empty")
            return self._kinds[name](cell)
        except cells.AmbiguousNumber:
            raise
        except ValueError as fault:
            raise ValueError(f"{name}, in column {index + 1}, {fault}") from None
