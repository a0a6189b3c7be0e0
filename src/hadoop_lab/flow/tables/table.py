"""A table, in whichever form it was saved."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice, takewhile
from typing import Any
from zlib import crc32

from hadoop_lab.flow.survey import Fact, Facts, Reader, Records, answers
from hadoop_lab.flow.tables import cells, rows
from hadoop_lab.flow.tables.columns import Column, Rest, words
from hadoop_lab.flow.tables.form import NUMBER, Form
from hadoop_lab.flow.tables.layout import Layout, Schema, find_header, is_words
from hadoop_lab.flow.tables.style import IF_DATA, NAME_SEPARATOR, Style, Witness, stated
from hadoop_lab.flow.tally import Tally
from hadoop_lab.task.lines import TextFile
from hadoop_lab.task.spec import JobError

TOP_LINES = 30  # within which a header must be

Way = tuple[int, str]  # which of the job's tables, and what is between its cells
Shape = tuple[Way, tuple[str, int]]  # with a row's own separator and its width


class AnyOf(Reader):
    """For each file, the first of several tables that fits it."""

    def __init__(self, *tables: "Table") -> None:
        self.schemas: list[Schema] = [schema for table in tables for schema in table.schemas]

    def _layouts(self, file: TextFile, must: bool = False) -> dict[Way, Layout]:
        """The ways in which the file may be read. A header that names the columns leaves one."""
        separator, has_header = stated(file, "separator"), stated(file, "header")
        layouts: dict[Way, Layout] = {}
        top = list(islice(file, TOP_LINES if must or has_header is not False else 0))
        for table, schema in enumerate(self.schemas):
            headed = find_header(schema, top, separator, must or has_header)
            if headed and headed.is_named:
                return {(table, headed.between): headed}
            plain = (Layout(schema, each) for each in separator or [rows.BLANKS, *";|,"])
            layouts |= {(table, each.between): each for each in ([headed] if headed else plain)}
        return layouts

    def survey(self, file: TextFile, start: int, end: float) -> Iterator[Fact]:
        for way, layout in self._layouts(file).items():
            header, schema, mark = layout.header, layout.schema, layout.between.strip()
            if layout.fault or not any(mark in line for _, line in file):
                continue
            if header:
                names = ["".join(words(cell)) for cell in header.cells if cell and schema.rest]
                yield ("header",), way, (*layout.places.values(), *names), 1
            found = rows.rows(file, layout.between, schema.verbatim)
            for row in takewhile(lambda row: row.offset < end, found):
                is_data = row.number > (header.number if header else 0) and row.cells
                if is_data and row.offset >= start and (schema.verbatim or not row.is_comment):
                    yield from _row_facts(file.name, way, layout, row)

    def read(self, file: TextFile, facts: Facts) -> Records:
        form, number = self._form(file, facts), 0
        layout, tally = form.layout, Tally(file, form.layout.schema.name)
        header = layout.header.number if layout.header else 0
        found = rows.rows(file, layout.between, layout.schema.verbatim)
        for row in takewhile(lambda row: row.offset < file.end, found):
            if row.number > header and not row.is_comment:
                number += bool(number) or layout.reads(row.cells)
            if file.owns(row.offset) and row.number != header:
                yield from tally.take(row.offset, row.number, row.line, form.values, row, number)

    def _form(self, file: TextFile, facts: Facts) -> Form:
        """A file has its own separator. Unless it has a header, it has the whole input's width."""
        votes = {topic[1]: counts for topic, counts in facts.items() if topic[0] == "shape"}
        commonest, layouts = partial(self._commonest, facts), self._layouts(file)
        chosen = {name: commonest(counts) for name, counts in votes.items()}
        ways = {way for way, _ in chosen.values()}
        way, (separator, width) = own = chosen.get(file.name) or self._failing_shape(file, layouts)
        everywhere: Counter[Shape] = Counter()
        for counts in (votes[name] for name in votes if chosen[name][0][0] == way[0]):
            everywhere.update({shape: n for shape, n in counts.items() if shape[0][0] == way[0]})
        layout, usual = layouts[way], commonest(everywhere or Counter([own]))
        if not layout.header:
            counts, width = votes.get(file.name, Counter()), usual[1][1]
            if way != usual[0] and separator != "\t" and counts[usual] >= counts[own] > 0:
                raise JobError(f"both {separator!r} and {usual[1][0]!r} fit it. {NAME_SEPARATOR}")
            separator = usual[1][0] if way == usual[0] else separator
        own_ways = {each for each in ways if each[0] == way[0]}
        form = Form(layout, (separator, width), Style(file, facts, ways), own_ways)
        if not layout.header and stated(file, "header") is None:
            top = rows.rows(islice(file, TOP_LINES), layout.between)
            first = next((r for r in top if r.used >= form.used and not r.is_comment), None)
            if first and form.stands_out(first):
                form.layout = layout = Layout(layout.schema, layout.between, first)
        headers, places = set(answers(facts, own_ways, "header")), tuple(layout.places.values())
        is_placed = layout.is_named or all(each[: len(places)] == places for each in headers)
        is_placed |= not any(line.strip() for _, line in file)
        if not is_placed or (layout.schema.rest and len(headers) > 1):
            raise JobError("another file's columns are not the same. Give all the same header.")
        if layout.header and not (layout.is_named or layout.has_numbers):
            file.context.note(f"Took {layout.header.line[:80]!r} for a header. {IF_DATA}")
        return form

    def _commonest(self, facts: Facts, votes: Counter[Shape]) -> Shape:
        """Of the shapes in which most rows can be read, the first table's and first separator's."""

        def rank(shape: Shape) -> tuple[Any, ...]:
            way, (separator, width) = shape
            used = max(answers(facts, [way], "used", width), default=width)
            is_unusual = self.schemas[way[0]].width not in (None, width, used)
            order = rows.SEPARATORS.index(separator)
            return width == 1, is_unusual, way[0], order, -votes[shape], width

        most = max(votes.values())
        return min((shape for shape in votes if votes[shape] * 2 > most), key=rank)

    def _failing_shape(self, file: TextFile, layouts: dict[Way, Layout]) -> Shape:
        """No row can be read, so go by the first line to say why."""
        way, layout = max(self._layouts(file, must=True).items(), key=lambda each: each[1].found)
        way = way if way in layouts else next(iter(layouts))
        if layouts[way].fault and layout.header:
            is_header = not layouts[way].header and is_words(layout.header.cells)
            raise JobError(layout.fault if is_header else layouts[way].fault)
        return way, (row.separator, len(row.cells)) if (row := layout.header) else ("\t", 1)


class Table(AnyOf):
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
        self.schemas = [Schema(name, single, rest, width, ragged, verbatim)]


def _row_facts(file_name: str, way: Way, layout: Layout, row: rows.Row) -> Iterator[Fact]:
    model, witness = layout.header or row, Witness(way, point_is_sure=row.separator == ",")
    width, given = len(model.cells), row.cells[: len(model.cells)]
    is_open = layout.wants_numbers or not layout.has_numbers  # which columns hold numbers
    numbers = [i for i, cell in enumerate(given) if cells.is_number(cell)] if is_open else []
    try:
        layout.values(given, width, witness, numbers if layout.wants_numbers else range(width))
    except ValueError:
        return
    if numbers or not layout.wants_numbers:
        yield from witness.facts
        yield ("shape", file_name), way, (model.separator, width), 1
        yield ("used", width), way, min(width, max(row.used, model.used)), 1
    for i, cell in enumerate(given if is_open else ()):
        if cell.lower() not in cells.MISSING:
            sort = NUMBER if i in numbers else crc32(ascii(given).encode()) % 1000
            yield ("column", width, i), way, sort, 1
