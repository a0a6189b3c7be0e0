"""`context.values`, and the loop that gives a reducer each key of its sorted input."""

from collections.abc import Iterator
from typing import Any

import cython

from hadoop_lab.task.spec import JobError


@cython.cclass
class _Packs:
    @cython.cfunc
    def next_pack(self) -> list[Any] | None:
        """More values of the same key, if it has any."""
        raise NotImplementedError


@cython.final
@cython.cclass
class _Lists(_Packs):
    lists: Any

    @cython.cfunc
    def next_pack(self) -> list[Any] | None:
        return next(self.lists, None)


@cython.final
@cython.cclass
class _Cursor:
    values: list[Any]
    place: cython.long
    source: _Packs | None  # of the key's further packs
    has_ended: cython.bint

    @cython.cfunc
    def drain(self) -> None:
        while self.source is not None and self.source.next_pack() is not None:
            pass
        self.source, self.has_ended = None, True

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        while self.place == len(self.values):
            pack: list[Any] | None = None if self.source is None else self.source.next_pack()
            if pack is None:
                self.source, self.has_ended = None, True
                raise StopIteration
            self.values, self.place = pack, 0
        self.place += 1
        return self.values[self.place - 1]


@cython.final
@cython.cclass
class Values:
    """A key's values. They stream, so a second pass is an error rather than an empty answer."""

    _cursor: _Cursor

    def __iter__(self) -> Iterator[Any]:
        if self._cursor.has_ended:
            raise JobError(
                "context.values can be read only once, during reduce(). "
                "To use them again, keep them: values = list(context.values). "
                "To take them in slices, slice one iterator: values = iter(context.values)"
            )
        return self._cursor

    def __next__(self) -> Any:
        return next(self._cursor)

    def drain(self) -> None:
        self._cursor.drain()


@cython.cfunc
def _new_values(first: list[Any], source: _Packs | None) -> Values:
    cursor: _Cursor = _Cursor.__new__(_Cursor)
    cursor.values, cursor.place, cursor.source, cursor.has_ended = first, 0, source, False
    made: Values = Values.__new__(Values)
    made._cursor = cursor
    return made


def values_of(first: list[Any], more: Any = None) -> Values:
    """`more` is an iterator over further lists."""
    if more is None:
        return _new_values(first, None)
    source: _Lists = _Lists.__new__(_Lists)
    source.lists = more
    return _new_values(first, source)


@cython.final
@cython.cclass
class SortedInput(_Packs):
    """Batches of keys alternating with packs of values. Equal keys are next to each other."""

    groups = cython.declare(cython.long, visibility="readonly")
    records = cython.declare(cython.long, visibility="readonly")
    most_values = cython.declare(cython.long, visibility="readonly")
    largest_key = cython.declare(object, visibility="readonly")
    _batches: Any
    _keys: Any
    _unpack: Any
    _batch: list[bytes]
    _identities: list[bytes]  # what equal keys share
    _identity: bytes
    _place: cython.long

    def __init__(self, batches: Any, keys: Any, unpack: Any) -> None:
        self._batches, self._keys, self._unpack = batches, keys, unpack
        self._identities = []
        self.groups = self.records = self.most_values = self._place = 0

    def reduce_each(self, reduce: Any, context: Any) -> None:
        decode = self._keys.decode
        while self._has_more():
            before: cython.long = self.records
            key, self._identity = self._batch[2 * self._place], self._identities[self._place]
            context.key = decode(key)
            values: Values = _new_values(self._take_pack(), self)
            context.values = values
            if (returned := reduce(context)) is not None:
                context.check_returned(returned)
            values._cursor.drain()  # values that the reducer left still count as its input
            self.groups += 1
            if self.records - before > self.most_values:
                self.most_values, self.largest_key = self.records - before, key

    @cython.cfunc
    def next_pack(self) -> list[Any] | None:
        is_same_key = self._has_more() and self._identities[self._place] == self._identity
        return self._take_pack() if is_same_key else None

    @cython.cfunc
    def _take_pack(self) -> list[Any]:
        values: list[Any] = self._unpack(self._batch[2 * self._place + 1])
        self._place += 1
        self.records += len(values)
        return values

    @cython.cfunc
    def _has_more(self) -> cython.bint:
        if self._place == len(self._identities):
            self._batch = next(self._batches, [])
            self._identities, self._place = self._keys.identities(self._batch[::2]), 0
        return self._place < len(self._identities)
