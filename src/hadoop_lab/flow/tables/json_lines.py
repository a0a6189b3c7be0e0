"""One JSON object a line."""

import json
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from hadoop_lab.flow.survey import Fact, Facts, Reader, Records
from hadoop_lab.flow.tables import cells
from hadoop_lab.flow.tables.columns import Kind
from hadoop_lab.flow.tables.style import Style, Witness, convert
from hadoop_lab.flow.tally import Tally
from hadoop_lab.task.lines import TextFile


class JsonLines(Reader):
    """A step's `records`: each object as a dict of the named fields. `[kind]` is a list of them."""

    def __init__(self, name: str, /, **fields: Kind | list[Kind]) -> None:
        self.name, self.fields = name, fields

    def survey(self, file: TextFile, start: int, end: float) -> Iterator[Fact]:
        for _, _, _, item in _items(file, start, end):
            with suppress(ValueError):
                self._record(item, witness := Witness())
                yield from witness.facts

    def read(self, file: TextFile, facts: Facts) -> Records:
        tally, style = Tally(file, self.name), Style(file, facts, [None])
        for offset, number, line, item in _items(file, file.start, file.end):
            yield from tally.take(offset, number, line, self._record, item, style)

    def _record(self, item: Any, read: Kind) -> dict[str, Any]:
        if not isinstance(item, dict):
            cause = f": {item.msg}" if isinstance(item, json.JSONDecodeError) else ""
            raise ValueError(f"it is not a whole JSON object on one line{cause}")
        record = {}
        for name, field in self.fields.items():
            found = item.get(name, next((item[k] for k in item if k.strip().lower() == name), None))
            if found is None:
                raise ValueError(f"{name} is missing")
            if (is_list := isinstance(field, list)) and not isinstance(found, list):
                raise ValueError(f"{name} is not a list")
            values, kind = [], field[0] if isinstance(field, list) else field
            for cell in found if is_list else [found]:
                if isinstance(cell, Decimal):  # with an exponent, 1.200 cannot be read as 1200
                    cell = f"{cell:e}" if kind in cells.NUMERIC else str(cell)
                if not (isinstance(cell, str) and cell.strip()):
                    raise ValueError(f"{name} holds something that is neither text nor a number")
                values.append(convert(read, name, kind, cell.strip().rstrip("\0")))
            record[name] = values if is_list else values[0]
        return record


def _items(file: TextFile, start: int, end: float) -> Iterator[tuple[int, int, str, Any]]:
    """Each line's objects, also if the file is one array with each object on a line."""
    for number, (offset, line) in enumerate(file, start=1):
        if offset >= end:
            return
        text = line.strip().removesuffix(",") if offset >= start else ""
        if not (text.startswith("[") and text.endswith("]")):
            text = f"[{text.removeprefix('[').removesuffix(']')}]"
        try:
            items = json.loads(text, parse_int=str, parse_float=Decimal, parse_constant=str)
        except (ValueError, RecursionError) as fault:
            items = [fault]
        yield from ((offset, number, line, item) for item in items)
