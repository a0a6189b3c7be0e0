"""Records between steps. A line is a batch of pickles in base 64, so the files split like text."""

import pickle
from binascii import a2b_base64, b2a_base64
from typing import Any


def freeze(key: Any, value: Any) -> bytes:
    return pickle.dumps((key, value), 5)


def to_line(frozen: list[bytes]) -> bytes:
    return b2a_base64(pickle.dumps(frozen, 5))


def from_line(line: bytes) -> list[tuple[Any, Any]]:
    return list(map(pickle.loads, pickle.loads(a2b_base64(line))))
