"""A mapper's output, gathered by key so that Java sorts a few large records."""

import pickle
from collections.abc import Callable, Iterator
from typing import Any

from hadoop_lab.task.keys import Keys
from hadoop_lab.task.spec import MB, Emit

_UNHASHABLE = object()
_PACK_VALUES = 50_000


class Buffer:
    """Values by key, within a memory budget.

    Numbers, text and None are kept as they are. Any other value could change after `emit`, so it
    is pickled at once; in here, bytes always means such a pickle.
    """

    def __init__(self, keys: Keys, budget: int, drain: Callable[["Buffer"], None]) -> None:
        self.codec = keys
        self.groups: dict[Any, list[Any]] = {}
        self.encoded: list[bytes] = []  # the keys of `groups`, in the same order
        self.holds_pickles = False
        self.records = 0
        self._drain = drain
        self.emit, self.flush, self.activity = self._closures(budget)

    def _closures(self, budget: int) -> tuple[Emit, Callable[[], None], Callable[[], int]]:
        # `emit` is a job's innermost loop, and a closure's variables are the fastest to reach.
        groups, encode, remember = self.groups, self.codec.encode, self.encoded.append
        find, dumps = groups.get, pickle.dumps
        room = budget

        def emit(key: Any, value: Any) -> None:
            nonlocal room
            kind = type(value)
            if kind is int:
                room -= 16  # most are small and shared, and cost only a pointer
            elif kind is str:
                room -= 64 + len(value) * (1 if value.isascii() else 4)
            elif kind is float or value is None:
                room -= 32
            else:
                value = dumps(value, 5)
                room -= 48 + len(value)
                self.holds_pickles = True
            try:
                values = find(key)
            except TypeError:
                values = self._unhashable(key)
                room -= 400
            if values is None:
                encoded = encode(key)
                remember(encoded)
                groups[key] = [value]
                room -= 250 + 2 * len(encoded)
            else:
                values.append(value)
            if room < 0:
                flush()

        def flush() -> None:
            nonlocal room
            self.records += sum(map(len, groups.values()))
            self._drain(self)
            groups.clear()
            self.encoded.clear()
            self.holds_pickles = False
            room = budget

        return emit, flush, lambda: room

    def _unhashable(self, key: Any) -> list[Any]:
        encoded = self.codec.encode(key)
        stand_in = (_UNHASHABLE, self.codec.identity(encoded))
        if stand_in not in self.groups:
            self.encoded.append(encoded)
        return self.groups.setdefault(stand_in, [])

    def items(self) -> Iterator[tuple[Any, list[Any]]]:
        """Each key with its values, as they were emitted."""
        for encoded, (key, values) in zip(self.encoded, self.groups.items(), strict=True):
            if type(key) is tuple and key and key[0] is _UNHASHABLE:
                key = self.codec.decode(encoded)
            yield key, _thawed(values) if self.holds_pickles else values

    def packs(self) -> Iterator[tuple[bytes, bytes]]:
        """Each encoded key with its values in packs, for `unpack`."""
        dumps, thaw = pickle.dumps, self.holds_pickles
        for encoded, values in zip(self.encoded, self.groups.values(), strict=True):
            if len(values) == 1:
                yield encoded, dumps(tuple(values) if thaw else values, 5)
                continue
            for start in range(0, len(values), _PACK_VALUES):
                for pack in _small_packs(values[start : start + _PACK_VALUES], thaw):
                    yield encoded, pack


def _small_packs(values: list[Any], thaw: bool) -> list[bytes]:
    pack = pickle.dumps(tuple(values) if thaw else values, 5)
    if len(pack) <= MB or len(values) == 1:
        return [pack]
    share = max(1, len(values) * MB // (2 * len(pack)))
    del pack
    starts = range(0, len(values), share)
    return [small for at in starts for small in _small_packs(values[at : at + share], thaw)]


def _thawed(values: Any) -> list[Any]:
    return [pickle.loads(value) if type(value) is bytes else value for value in values]


def pack_one(value: Any) -> bytes:
    return pickle.dumps([value], 5)


def unpack(pack: bytes) -> list[Any]:
    """A list is ready as it is; a tuple may hold pickles."""
    values = pickle.loads(pack)
    return values if type(values) is list else _thawed(values)
