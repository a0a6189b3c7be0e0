"""A table, in whichever form it was saved."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, islice
from typing import Any

from hadoop_lab.flow.blocks import TOP, Block, Place, before, lines_from
from hadoop_lab.flow.survey import Batches, Fact, Facts, Reader, Share, answers, places
from hadoop_lab.flow.tables import rows
from hadoop_lab.flow.tables.census import Census
from hadoop_lab.flow.tables.columns import Column, Rest, words
from hadoop_lab.flow.tables.form import Form
from hadoop_lab.flow.tables.layout import Layout, Schema, find_header, is_words
from hadoop_lab.flow.tables.plain_rows import PlainRows
from hadoop_lab.flow.tables.style import IF_DATA, NAME_SEPARATOR, Style, stated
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

    def survey(self, share: Share) -> Iterator[Fact]:
        layouts = {way: it for way, it in self._layouts(share.file).items() if not it.fault}
        marks = share.marks_in_file({layout.between.strip() for layout in layouts.values()})
        for way, layout in layouts.items():
            header, schema = layout.header, layout.schema
            if layout.between.strip() not in marks:
                continue
            if header:
                names = ["".join(words(cell)) for cell in header.cells if cell and schema.rest]
                yield ("header",), way, (*layout.places.values(), *names), 1
            cut = partial(rows.cut, between=layout.between, verbatim=schema.verbatim)
            yield from Census(share.file.name, way, layout).facts(share.blocks(cut, way, _counted))

    def read(self, file: TextFile, facts: Facts) -> Batches:
        way, form = self._form(file, facts)
        layout, place = form.layout, places(facts, file, way)[-1]
        tally, plain = Tally(file, layout.schema.name), PlainRows(form)
        number = place.counted - _counted_above_data(file, layout)

        def read_row(i: int) -> Any:
            return form.values(rows.row_at(block, i, layout.between), max(0, numbers[i]))

        for block in _blocks(file, layout, place):
            number += _counted(block[: (first := block.index(file.start))])
            block = block[first:]
            steps = [1] * len(block)
            for i in rows.comments(block):
                steps[i] = 0
            _, *numbers = accumulate(steps, initial=number)
            number += sum(steps)
            if layout.header and layout.header.offset in block.offsets[:TOP_LINES]:
                del numbers[block.index(layout.header.offset)]
                block = block.where([offset != layout.header.offset for offset in block.offsets])
            yield from tally.take(block, read_row, plain.records(block, numbers))

    def _form(self, file: TextFile, facts: Facts) -> tuple[Way, Form]:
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
        headers, order = set(answers(facts, own_ways, "header")), tuple(layout.places.values())
        is_placed = layout.is_named or all(each[: len(order)] == order for each in headers)
        is_placed |= not any(line.strip() for _, line in file)
        if not is_placed or (layout.schema.rest and len(headers) > 1):
            raise JobError("another file's columns are not the same. Give all the same header.")
        if layout.header and not (layout.is_named or layout.has_numbers):
            file.context.note(f"Took {layout.header.line[:80]!r} for a header. {IF_DATA}")
        return way, form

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


def _blocks(file: TextFile, layout: Layout, place: Place) -> Iterator[Block]:
    found = rows.cut(lines_from(file, place), layout.between, layout.schema.verbatim)
    return before(file.end, found)


def _counted(block: Block) -> int:
    """A row's number counts every row but comments."""
    return len(block) - len(rows.comments(block))


def _counted_above_data(file: TextFile, layout: Layout) -> int:
    """The first row below the header that can be read has the number 1."""
    header, count = layout.header.offset if layout.header else -1, 0
    for row in rows.each_row(_blocks(file, layout, TOP), layout.between):
        if not row.is_comment:
            if row.offset > header and layout.reads(row.cells):
                break
            count += 1
    return count
