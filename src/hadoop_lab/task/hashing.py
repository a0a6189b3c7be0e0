"""A `hash()` that agrees across tasks.

PYTHONHASHSEED settles text and bytes, but before Python 3.12 the hash of None is its address.
"""

import builtins
from typing import Any

_builtin_hash = builtins.hash
_HASH_OF_NONE = 0xFCA86420  # Python 3.12's


def _without_none(value: Any) -> Any:
    if value is None:
        return _HASH_OF_NONE
    method: object = type(value).__hash__
    if method is tuple.__hash__:
        return tuple(map(_without_none, value))
    if method is frozenset.__hash__:
        return frozenset(map(_without_none, value))
    return value


def _hash(value: Any, /) -> int:
    return _builtin_hash(value if type(value) is str else _without_none(value))


def install() -> None:
    builtins.hash = _hash
