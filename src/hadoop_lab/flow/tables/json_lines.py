"""One JSON object a line."""

import json
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from typing import Any

from hadoop_lab.flow.blocks import Block, own_lines
from hadoop_lab.flow.survey import Batches, Fact, Facts, Reader, Share, places
from hadoop_lab.flow.tables import cells
from hadoop_lab.flow.tables.columns import Kind
from hadoop_lab.flow.tables.memo import Memo
from hadoop_lab.flow.tables.style import Style, Testimony, Witness, convert
from hadoop_lab.flow.tally import Tally
from hadoop_lab.task.lines import TextFile

_DECODER = json.JSONDecoder(parse_int=str, parse_float=Decimal, parse_constant=str)

Field = tuple[str, bool, bool, Memo]  # its name, whether it is a list, and of numbers; its values


class JsonLines(Reader):
    """A step's `records`: each object as a dict of the named fields. `[kind]` is a list of them."""

    def __init__(self, name: str, /, **fields: Kind | list[Kind]) -> None:
        self.name, self.fields = name, fields

    def survey(self, share: Share) -> Iterator[Fact]:
        fields, testimony = self._fields(_witnessed), Testimony()
        for block in share.blocks(iter):
            witnesses = []
            for item in _items(block).cells:
                try:
                    record = _record(item, fields)
                except ValueError:
                    continue
                for found in record.values():
                    witnesses += found if type(found) is list else [found]
            yield from testimony.hear(witnesses)
        yield from testimony.facts()

    def read(self, file: TextFile, facts: Facts) -> Batches:
        tally, fields = Tally(file, self.name), self._fields(Style(file, facts, [None]))

        def read_item(i: int) -> dict[str, Any]:
            return _record(block.cells[i], fields)

        for block in map(_items, own_lines(file, places(facts, file)[-1])):
            yield from tally.take(block, read_item)

    def _fields(self, read: Kind) -> list[Field]:
        found = []
        for name, field in self.fields.items():
            kind = field[0] if isinstance(field, list) else field
            values = Memo(partial(_value, read, name, kind), len(self.fields))
            found.append((name, isinstance(field, list), kind in cells.NUMERIC, values))
        return found


def _witnessed(name: str, kind: Kind, cell: str) -> Witness:
    (witness := Witness())(name, kind, cell)
    return witness


def _value(read: Kind, name: str, kind: Kind, cell: str) -> Any:
    if not cell.strip():
        raise _neither(name)
    return convert(read, name, kind, cell.strip().rstrip("\0"))


def _neither(name: str) -> ValueError:
    return ValueError(f"{name} holds something that is neither text nor a number")


def _record(item: Any, fields: list[Field]) -> dict[str, Any]:
    if not isinstance(item, dict):
        cause = f": {item.msg}" if isinstance(item, json.JSONDecodeError) else ""
        raise ValueError(f"it is not a whole JSON object on one line{cause}")
    record = {}
    for name, is_list, is_numeric, known in fields:
        key = name if name in item else next((k for k in item if k.strip().lower() == name), name)
        if (found := item.get(key)) is None:
            raise ValueError(f"{name} is missing")
        if is_list and not isinstance(found, list):
            raise ValueError(f"{name} is not a list")
        values = []
        for cell in found if is_list else (found,):
            if type(cell) is Decimal:  # with an exponent, 1.200 cannot be read as 1200
                cell = f"{cell:e}" if is_numeric else str(cell)
            elif type(cell) is not str:
                raise _neither(name)
            values.append(known[cell])
        record[name] = values if is_list else values[0]
    return record


def _items(block: Block) -> Block:
    """Each line's objects, also if the file is one array with each object on a line."""
    found = list(map(_objects, block.lines))
    each = [i for i, items in enumerate(found) for _ in items]
    return Block(
        [block.offsets[i] for i in each],
        [block.numbers[i] for i in each],
        [block.lines[i] for i in each],
        [item for items in found for item in items],
    )


def _objects(line: str) -> Any:
    text = line.strip().removesuffix(",")
    if not (text.startswith("[") and text.endswith("]")):
        text = f"[{text.removeprefix('[').removesuffix(']')}]"
    try:
        items, end = _DECODER.raw_decode(text)
        return items if end == len(text) else _DECODER.decode(text)  # which names the fault
    except (ValueError, RecursionError) as fault:
        return [fault]
