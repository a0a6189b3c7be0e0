"""A mapper's output, gathered by key so that Java sorts a few large records."""

import pickle
from collections.abc import Callable, Generator, Iterator
from typing import Any

from hadoop_lab.task.keys import Keys
from hadoop_lab.task.spec import MB, Emit

Lists = Generator[list[Any], None, None]

_UNHASHABLE = object()
_PACK_VALUES = 50_000


class Buffer:
    """Values by key, within a memory budget.

    Numbers, text and None are kept as they are. Any other value could change after `emit`, so it
    is pickled at once; in here, bytes always means such a pickle. Many jobs emit one constant over
    and over, so repeats of the buffer's first value are counted instead of kept.
    """

    def __init__(self, keys: Keys, budget: int, drain: Callable[["Buffer"], None]) -> None:
        self.codec = keys
        self.groups: dict[Any, list[Any]] = {}
        self.encoded: list[bytes] = []  # the keys of `groups`, in the same order
        self.repeats: dict[Any, int] = {}  # of the first value in a key's list
        self.holds_pickles = False
        self.records = 0
        self._drain = drain
        self.emit, self.flush, self.activity = self._closures(budget)

    def _closures(self, budget: int) -> tuple[Emit, Callable[[], None], Callable[[], int]]:
        # `emit` is a job's innermost loop, and a closure's variables are the fastest to reach.
        groups, repeats, encode = self.groups, self.repeats, self.codec.encode
        room, usual = budget, _UNHASHABLE

        def emit(key: Any, value: Any) -> None:
            nonlocal room, usual
            if value is usual:
                try:
                    repeats[key] += 1
                    return
                except (KeyError, TypeError):
                    pass  # a new key, or one that has no hash
            kind = type(value)
            if kind is int or kind is float or value is None:
                room -= 32
            elif kind is str:
                room -= 64 + len(value) * (1 if value.isascii() else 4)
            else:
                value = pickle.dumps(value, 5)
                room -= 48 + len(value)
                self.holds_pickles = True
            try:
                values = groups.get(key)
            except TypeError:
                values = self._unhashable(key)
                room -= 400
            if values is not None:
                values.append(value)
            else:
                encoded = encode(key)
                self.encoded.append(encoded)
                if not groups:
                    usual = value
                groups[key] = [value]
                room -= 250 + 2 * len(encoded)
                if value is usual:
                    repeats[key] = 0
                    room -= 60
            if room < 0:
                flush()

        def flush() -> None:
            nonlocal room
            self.records += sum(map(len, groups.values())) + sum(repeats.values())
            self._drain(self)
            for collection in (groups, repeats, self.encoded):
                collection.clear()
            self.holds_pickles = False
            room = budget

        return emit, flush, lambda: sum(repeats.values()) - room

    def _unhashable(self, key: Any) -> list[Any]:
        encoded = self.codec.encode(key)
        stand_in = (_UNHASHABLE, self.codec.identity(encoded))
        if stand_in not in self.groups:
            self.encoded.append(encoded)
        return self.groups.setdefault(stand_in, [])

    def items(self) -> Iterator[tuple[Any, Lists]]:
        """Each key with its values, as they were emitted."""
        repeats_of, thaw = self.repeats.get, self.holds_pickles
        for encoded, (key, values) in zip(self.encoded, self.groups.items(), strict=True):
            lists = _lists(_thawed(values) if thaw else values, repeats_of(key, 0))
            if type(key) is tuple and key and key[0] is _UNHASHABLE:
                key = self.codec.decode(encoded)
            yield key, lists

    def packs(self) -> Iterator[tuple[bytes, bytes]]:
        """Each encoded key with its values in packs, for `unpack`."""
        dumps, repeats_of, thaw = pickle.dumps, self.repeats.get, self.holds_pickles
        for encoded, (key, values) in zip(self.encoded, self.groups.items(), strict=True):
            repeats = repeats_of(key, 0)
            if len(values) == 1 and not repeats:
                yield encoded, dumps(tuple(values) if thaw else values, 5)
                continue
            for some in _lists(values, repeats):
                for pack in _small_packs(some, thaw):
                    yield encoded, pack


def _lists(values: list[Any], repeats: int) -> Lists:
    if len(values) + repeats <= _PACK_VALUES:
        yield values[:1] * repeats + values if repeats else values
        return
    for start in range(0, repeats, _PACK_VALUES):
        yield values[:1] * min(_PACK_VALUES, repeats - start)
    for start in range(0, len(values), _PACK_VALUES):
        yield values[start : start + _PACK_VALUES]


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
