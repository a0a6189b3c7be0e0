"""A mapper's output, gathered by key so that Java sorts a few large records."""

import pickle
from array import array
from collections.abc import Iterator
from itertools import chain
from typing import Any

import cython

from hadoop_lab.task.compiled.packs import pack_repeats, pack_values, thawed, unpack
from hadoop_lab.task.compiled.values import values_of
from hadoop_lab.task.spec import MB

_NO_VALUE = cython.declare(object, object())
_PACK_BYTES = cython.declare(cython.long, MB // 2)
_PACK_REPEATS = cython.declare(cython.long, 50_000)
# Values that stay in the processor's cache until they are combined are much quicker.
_CACHED_BYTES = 4 * MB
_VALUES_TO_COMBINE_WELL = 128  # for each key


@cython.final
@cython.cclass
class _Numbers:
    """A list of numbers that are not objects."""

    items: cython.long[::1]
    length: cython.long

    def __init__(self, length: cython.long) -> None:
        self.items, self.length = array("q", [0]) * (length + 1), length

    @cython.cfunc
    def append(self, number: cython.long) -> None:
        if self.length == len(self.items):
            self.items = array("q", bytes(self.items)) * 2
        self.items[self.length] = number
        self.length += 1


@cython.final
@cython.cclass
class _ShortKeys:
    """The numbers of short ASCII keys, each key within one slot of an array.

    A dictionary would hash the key and then wait on memory four times.
    """

    slots: cython.long[::1]  # in fours: the key's head and tail, its number, and a count
    free: cython.long
    head: cython.long
    tail: cython.long

    def __init__(self) -> None:
        self.slots, self.free = array("q", [0]) * (4 * 131_071), 100_000

    @cython.cfunc
    def find(self, key: str) -> cython.long:
        """Where the key's slot starts, or the empty one for it; -1 if it can have none."""
        head: cython.long = 1
        tail: cython.long = 1
        if len(key) > 16:
            return -1
        for letter in key:
            if ord(letter) > 127:
                return -1
            if head >> 56:
                tail = tail << 7 | ord(letter)
            else:
                head = head << 7 | ord(letter)
        self.head, self.tail = head, tail
        slot: cython.long = 4 * ((head + tail) % 131_071)
        while self.slots[slot] and (self.slots[slot] != head or self.slots[slot + 1] != tail):
            slot = (slot + 4 * 7919) % (4 * 131_071)
        return slot if self.slots[slot] or self.free else -1

    @cython.cfunc
    def fill(self, slot: cython.long, number: cython.long, counts: cython.bint) -> None:
        """For the key that was last looked for. A slot that counts repeats starts at one."""
        self.slots[slot], self.slots[slot + 1] = self.head, self.tail
        self.slots[slot + 2], self.slots[slot + 3] = number, 1 if counts else 0
        self.free -= 1


@cython.final
@cython.cclass
class Buffer:
    """Values by key, within a memory budget.

    Numbers, text and None are kept as they are. Any other value could change after `emit`, so it
    is pickled at once; in here, bytes always means such a pickle. Many jobs emit one constant over
    and over, so repeats of the buffer's first value are counted instead of kept.

    Values lie in the order of their arrival, which is the quickest for memory, until `flush`.
    """

    records = cython.declare(cython.long, visibility="readonly")
    _codec: Any
    _encode: Any
    _drain: Any
    _budget: cython.long
    _room: cython.long
    _filled: cython.long
    _numbers: dict[Any, Any]  # of keys
    _short_keys: _ShortKeys | None
    _found_again: cython.long
    _encoded: list[bytes]
    _usual: object
    _repeats: _Numbers  # none, unless the key's first value was the usual one
    _values: list[Any]
    _owners: _Numbers  # each value's key
    _holds_pickles: cython.bint

    def __init__(self, keys: Any, budget: cython.long, drain: Any) -> None:
        self._codec, self._encode, self._drain = keys, keys.encode, drain
        self._budget = self._room = budget
        self.records, self._owners = 0, _Numbers(0)
        self._empty()

    @cython.cfunc
    def _empty(self) -> None:
        self._numbers, self._encoded, self._repeats = {}, [], _Numbers(0)
        self._values, self._usual, self._short_keys = [], _NO_VALUE, None
        self._filled = self._found_again = self._owners.length = 0
        self._holds_pickles = False

    def emit(self, key: Any, value: Any) -> None:
        short: _ShortKeys | None = self._short_keys
        slot: cython.long = short.find(key) if short is not None and type(key) is str else -1
        if short is None or slot < 0 or not short.slots[slot]:
            self._add(key, value, slot)
        elif value is self._usual and short.slots[slot + 3]:
            short.slots[slot + 3] += 1
        else:
            self._keep(short.slots[slot + 2], value)
        self.records += 1
        if self._filled > self._room:
            self._make_room()

    @cython.cfunc
    def _add(self, key: Any, value: Any, slot: cython.long) -> None:
        try:
            known = self._numbers.get(key)
        except TypeError:
            key = _Unhashable(self._codec, key)
            known = self._numbers.get(key)
        number: cython.long = self._add_key(key, value) if known is None else known
        if value is self._usual and (known is None or self._repeats.items[number]):
            self._repeats.items[number] += 1
        else:
            self._keep(number, value)
        if slot >= 0 and self._short_keys is not None:
            self._short_keys.fill(slot, number, self._repeats.items[number] > 0)
        elif known is not None and type(key) is str:
            self._found_again += 1
            if self._found_again == 20_000:  # by now it pays
                self._short_keys = _ShortKeys()

    @cython.cfunc
    def _add_key(self, key: Any, value: Any) -> cython.long:
        encoded: bytes = key.encoded if type(key) is _Unhashable else self._encode(key)
        number: cython.long = len(self._encoded)
        if not number and 0 < _plain_size(value) < _PACK_BYTES:
            self._usual = value
        self._numbers[key] = number
        self._encoded.append(encoded)
        self._repeats.append(0)
        self._filled += 220 + 2 * len(encoded)
        return number

    @cython.cfunc
    def _keep(self, number: cython.long, value: Any) -> None:
        size: cython.long = _plain_size(value)
        if not size:
            value = pickle.dumps(value, 5)
            size, self._holds_pickles = 48 + len(value), True
        self._values.append(value)
        self._owners.append(number)
        self._filled += size + 24

    @cython.cfunc
    def _make_room(self) -> None:
        share = _VALUES_TO_COMBINE_WELL * len(self._encoded) / max(1, len(self._values))
        self._room = min(self._budget, max(_CACHED_BYTES, int(share * self._filled)))
        self.flush()

    def flush(self) -> None:
        short: _ShortKeys | None = self._short_keys
        slot: cython.long
        if short is not None:
            for slot in range(0, len(short.slots), 4):
                # Added, since an equal key of a subclass of str is counted past the slot.
                if short.slots[slot + 3]:
                    self._repeats.items[short.slots[slot + 2]] += short.slots[slot + 3] - 1
        self._drain(self)
        self._empty()

    def activity(self) -> int:
        return self.records

    def _kept_by_key(self) -> Iterator[list[Any]]:
        """A counting sort."""
        place: cython.long
        owners: cython.long[::1] = self._owners.items
        ends: _Numbers = _Numbers(len(self._encoded))
        order: _Numbers = _Numbers(len(self._values))
        for place in range(order.length):
            ends.items[owners[place] + 1] += 1
        for place in range(ends.length):
            ends.items[place + 1] += ends.items[place]
        for place in range(order.length):
            order.items[ends.items[owners[place]]] = place
            ends.items[owners[place]] += 1
        start: cython.long = 0
        number: cython.long
        for number in range(ends.length):
            values = []
            for place in range(start, ends.items[number]):
                values.append(self._values[order.items[place]])
            yield values
            start = ends.items[number]

    def items(self) -> Iterator[tuple[Any, Any]]:
        """Each key with its Values, as they were emitted."""
        number: cython.long
        kept = self._kept_by_key()
        for number, key in enumerate(self._numbers):
            values = thawed(next(kept)) if self._holds_pickles else next(kept)
            repeats: cython.long = self._repeats.items[number]
            if type(key) is _Unhashable:
                key = self._codec.decode(self._encoded[number])
            if repeats > _PACK_REPEATS:
                yield key, values_of([], chain(map(unpack, self._repeat_packs(repeats)), [values]))
            else:
                yield key, values_of([self._usual] * repeats + values if repeats else values)

    def packs(self) -> Iterator[tuple[bytes, bytes]]:
        """Each encoded key with its values in packs, for `unpack`."""
        number: cython.long
        values: list[Any]
        for number, values in enumerate(self._kept_by_key()):
            encoded = self._encoded[number]
            if self._repeats.items[number]:
                for pack in self._repeat_packs(self._repeats.items[number]):
                    yield encoded, pack
            start: cython.long = 0
            size: cython.long = 0
            end: cython.long
            for end in range(1, len(values) + 1):
                size += _plain_size(values[end - 1]) or len(values[end - 1])
                if size > _PACK_BYTES or end == len(values):
                    yield encoded, pack_values(values[start:end], self._holds_pickles)
                    start, size = end, 0

    @cython.cfunc
    def _repeat_packs(self, repeats: cython.long) -> list[bytes]:
        packs = []
        while repeats > 0:
            packs.append(pack_repeats(self._usual, min(repeats, _PACK_REPEATS)))
            repeats -= _PACK_REPEATS
        return packs


class _Unhashable:
    """Stands for a key such as a list."""

    __slots__ = ("encoded", "identity")

    def __init__(self, codec: Any, key: Any) -> None:
        self.encoded = codec.encode(key)
        self.identity = codec.identity(self.encoded)

    def __hash__(self) -> int:
        return hash(self.identity)

    def __eq__(self, other: Any) -> bool:
        return type(other) is _Unhashable and other.identity == self.identity


@cython.cfunc
def _plain_size(value: Any) -> cython.long:
    """About how much memory a value takes, or 0 if it must be pickled."""
    kind = type(value)
    if kind is str:
        text: str = value
        return 64 + len(text) * (1 if text.isascii() else 4)
    return 32 if kind is int or kind is float or value is None else 0
