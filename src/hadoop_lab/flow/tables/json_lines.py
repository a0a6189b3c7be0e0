"""One JSON object a line."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from hadoop_lab.flow.tables import cells
from hadoop_lab.flow.tables.columns import Kind
from hadoop_lab.flow.tables.table import TOP_LINES, Records
from hadoop_lab.flow.tally import Tally
from hadoop_lab.task.lines import TextFile


class JsonLines:
    """A step's `records`: each object as a dict of the named fields. `[kind]` is a list of them."""

    def __init__(self, name: str, /, **fields: Kind | list[Kind]) -> None:
        self.name, self.fields = name, fields

    def __call__(self, file: TextFile) -> Records:
        tally = Tally(file, self.name)
        kinds = {name: self._bind(name, file) for name in self.fields}
        for number, (offset, line) in enumerate(file, start=1):
            if offset >= file.end:
                return
            for item in _items(line):
                try:
                    record = {name: self._value(item, name, kind) for name, kind in kinds.items()}
                except ValueError as reason:
                    tally.skip(offset, number, line, reason)
                else:
                    tally.read(offset)
                    yield offset, record

    def _bind(self, name: str, file: TextFile) -> Kind:
        field = self.fields[name]
        kind = field[0] if isinstance(field, list) else field
        if kind is not cells.label:
            return kind
        top = []
        for _, line in islice(file, TOP_LINES):
            for item in _items(line):
                with suppress(ValueError):
                    top += self._texts(item, name)
        return cells.Spellings(top, file.context.note)

    def _value(self, item: Any, name: str, kind: Kind) -> Any:
        texts = self._texts(item, name)
        try:
            values = [kind(text) for text in texts]
        except ValueError as fault:
            raise ValueError(f"{name} {fault}") from None
        return values if isinstance(self.fields[name], list) else values[0]

    def _texts(self, item: Any, name: str) -> list[str]:
        if not isinstance(item, dict):
            cause = f": {item.msg}" if isinstance(item, json.JSONDecodeError) else ""
            raise ValueError(f"it is not a whole JSON object on one line{cause}")
        found = item.get(name, next((item[k] for k in item if k.strip().lower() == name), None))
        is_list = isinstance(self.fields[name], list)
        if found is None:
            raise ValueError(f"{name} is missing")
        if is_list and not isinstance(found, list):
            raise ValueError(f"{name} is not a list")
        values = found if is_list else [found]
        if not all(isinstance(value, str) and value.strip() for value in values):
            raise ValueError(f"{name} holds something that is neither text nor a number")
        return [value.strip().rstrip("\0") for value in values]


def _items(line: str) -> Iterator[Any]:
    """A line's objects, also if the file is one array with each object on a line."""
    text = line.strip().removesuffix(",")
    if not (text.startswith("[") and text.endswith("]")):
        text = f"[{text.removeprefix('[').removesuffix(']')}]"
    try:  # numbers stay text, to be read exactly and like any other cell
        yield from json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
    except (ValueError, RecursionError) as fault:
        yield fault
