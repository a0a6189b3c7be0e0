"""A pack: some values of one key, as the one record that Java sorts in their place.

It is marshalled. A list is ready as it is, a tuple may hold pickles, and a dict counts one
value's repeats.
"""

import marshal
import pickle
from collections.abc import Iterator
from typing import Any

import cython

from hadoop_lab.task.spec import MB

_dumps = cython.declare(object, marshal.dumps)
_loads = cython.declare(object, marshal.loads)


def pack_values(values: list[Any], holds_pickles: cython.bint) -> bytes:
    return _dumps(tuple(values) if holds_pickles else values, 2)


def pack_repeats(value: Any, repeats: Any) -> bytes:
    return _dumps({repeats: value}, 2)


def pack_one(value: Any) -> bytes:
    kind = type(value)
    is_plain = kind is str or kind is int or kind is float or value is None
    return _dumps([value] if is_plain else (pickle.dumps(value, 5),), 2)


def unpack(pack: bytes) -> list[Any]:
    values = _loads(pack)
    if type(values) is list:
        return values
    if type(values) is tuple:
        return thawed(values)
    ((repeats, value),) = values.items()
    return [value] * repeats


@cython.ccall
def thawed(values: Any) -> list[Any]:
    return [pickle.loads(value) if type(value) is bytes else value for value in values]


def in_batches(pairs: Any) -> Iterator[list[bytes]]:
    """Keys alternating with packs, about half a megabyte at a time."""
    batch: list[bytes] = []
    size: cython.long = 0
    most: cython.long = MB // 2
    for key, pack in pairs:
        batch.append(key)
        batch.append(pack)
        size += len(key) + len(pack) + 16
        if size > most:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
