"""Which reducer gets a key."""

import io
import operator
import pickle
from bisect import bisect_right
from collections.abc import Callable
from typing import Any
from zlib import crc32

from hadoop_lab.task.keys import Keys, TextKeys
from hadoop_lab.task.ordering import Descending, ordered, plain_number
from hadoop_lab.task.spec import JobError

Partition = Callable[[list[bytes]], list[int] | None]


def _only_with_bytes(compare: Callable[[bytes, bytes], bool]) -> Callable[[bytes, object], bool]:
    def checked(self: bytes, other: object) -> bool:
        if not isinstance(other, bytes):
            raise TypeError(
                f"partition() gets the key as bytes, which cannot be compared with {other!r}. "
                "The key itself is key.value."
            )
        return compare(self, other)

    return checked


class PartitionKey(bytes):
    """The pickle that Pydoop's partitioners expect, the same for equal keys. `value` is the key."""

    value: Any

    __hash__ = bytes.__hash__
    __eq__ = _only_with_bytes(bytes.__eq__)
    __ne__ = _only_with_bytes(bytes.__ne__)
    __lt__ = _only_with_bytes(bytes.__lt__)
    __le__ = _only_with_bytes(bytes.__le__)
    __gt__ = _only_with_bytes(bytes.__gt__)
    __ge__ = _only_with_bytes(bytes.__ge__)


class _SortedSet:
    """Pickles as a frozenset whose members are in a fixed order."""

    def __init__(self, members: list[Any]) -> None:
        self.members = members

    def __reduce__(self) -> tuple[Any, ...]:
        return frozenset, (self.members,)


def _canonical(key: Any) -> Any:
    import datetime

    if isinstance(key, str):
        return str.__str__(key)
    if isinstance(key, Descending):
        return Descending(_canonical(key.value))
    if isinstance(key, tuple):
        return tuple(map(_canonical, key))
    if isinstance(key, list):
        return list(map(_canonical, key))
    if isinstance(key, frozenset | set):
        return _SortedSet([_canonical(member) for member in sorted(key, key=ordered)])
    if isinstance(key, dict):
        return {_canonical(name): _canonical(key[name]) for name in sorted(key, key=ordered)}
    if isinstance(key, datetime.datetime) and key.utcoffset() is not None:
        return key.astimezone(datetime.UTC)
    number = plain_number(key)
    return key if number is None else number


def canonical_pickle(key: Any) -> bytes:
    if type(key) not in (str, int):
        key = _canonical(key)
    if type(key) in (str, int, float, bytes):
        return pickle.dumps(key, 5)
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream, 5)
    pickler.fast = True  # no memo, which would tell one string used twice from two equal strings
    pickler.dump(key)
    return stream.getvalue()


def by_hash(keys: Keys, reducers: int) -> Partition:
    if reducers == 1 or isinstance(keys, TextKeys):
        return lambda encoded: None
    return lambda encoded: [crc32(identity) % reducers for identity in keys.identities(encoded)]


def by_range(keys: Keys, boundaries: list[bytes]) -> Partition:
    return lambda encoded: [bisect_right(boundaries, key) for key in keys.identities(encoded)]


def by_partitioner(keys: Keys, reducers: int, partitioner: Any, context: Any) -> Partition:
    def choose(encoded: bytes) -> int:
        context.key = value = keys.decode(encoded)
        key = PartitionKey(encoded if isinstance(keys, TextKeys) else canonical_pickle(value))
        key.value = value
        chosen = partitioner.partition(key, reducers)
        if not hasattr(chosen, "__index__") or not 0 <= chosen < reducers:
            raise JobError(
                f"partition() returned {chosen!r}, but the job has {reducers} reducer(s). "
                f"Return a whole number from 0 to {reducers - 1}, or ask for more reducers."
            )
        return operator.index(chosen)

    def partition(encoded: list[bytes]) -> list[int]:
        with context.report_failure():
            return list(map(choose, encoded))

    return partition
