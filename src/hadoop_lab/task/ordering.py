"""Keys as bytes that Hadoop can sort: equal keys give equal bytes, in the keys' natural order.

No encoding is the start of another, so encodings can be joined into tuples and inverted.
"""

import math
import struct
import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

from hadoop_lab.task.spec import JobError
from hadoop_lab.task.text import RESTORE

TEXT = b"s"
_END = b"\0"
_INVERT = bytes(range(255, -1, -1))
_double = struct.Struct(">d").pack


class Descending(NamedTuple):
    """Wraps a key, or a part of one, to sort it from largest to smallest."""

    value: Any


def ordered(key: Any) -> bytes:
    kind = type(key)
    if kind is str:
        return TEXT + _terminated(key.encode("utf-8", RESTORE))
    if kind is int or kind is float or kind is bool:
        return _number(key)
    if kind is tuple:
        return _sequence(b"t", key)
    if key is None:
        return b"0"
    return _uncommon(key)


def _terminated(data: bytes) -> bytes:
    return data.replace(b"\0", b"\0\1") + b"\0\0"


def _sequence(tag: bytes, items: Iterable[Any]) -> bytes:
    return tag + b"".join(map(ordered, items)) + _END


def _number(number: Any) -> bytes:
    """The nearest float decides; numbers that share one are told apart exactly."""
    try:
        nearest = float(number) + 0.0  # the sum turns -0.0 into 0.0
    except OverflowError:
        nearest = sys.float_info.max if number > 0 else -sys.float_info.max
    if nearest != nearest:
        raise JobError("NaN cannot be a key: it is not equal to itself. Use None or a word.")
    head = b"n" + _double(nearest) if nearest >= 0 else b"m" + _double(nearest).translate(_INVERT)
    if nearest == number:
        return head + b"\1"
    return head + (b"\0" if number < nearest else b"\2") + _ratio(*number.as_integer_ratio())


def _ratio(top: int, bottom: int) -> bytes:
    """A continued fraction, in which every second term counts downwards."""
    terms = []
    while bottom:
        whole, rest = divmod(top, bottom)
        digits = abs(whole).to_bytes((whole.bit_length() + 7) // 8, "big")
        sized = len(digits).to_bytes(4, "big") + digits
        terms.append(b"\2" + sized if whole >= 0 else b"\1" + sized.translate(_INVERT))
        top, bottom = bottom, rest
    terms.append(b"\3")  # the term after the last is infinite
    return b"".join(term.translate(_INVERT) if i % 2 else term for i, term in enumerate(terms))


def _uncommon(key: Any) -> bytes:
    import datetime
    import enum

    if isinstance(key, Descending):
        return b"z" + ordered(key.value).translate(_INVERT)
    if isinstance(key, str):
        return ordered(str.__str__(key))
    if isinstance(key, bytes):
        return b"b" + _terminated(key)
    if isinstance(key, tuple):
        return _sequence(b"t", key)
    if isinstance(key, list):
        return _sequence(b"u", key)
    if isinstance(key, frozenset | set):
        return b"v" + b"".join(sorted(map(ordered, key))) + _END
    if type(key) is dict:
        return b"w" + b"".join(sorted(map(ordered, key.items()))) + _END
    if (number := plain_number(key)) is not None:
        return _number(number)
    if isinstance(key, datetime.datetime):
        aware = key.utcoffset() is not None
        start = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC if aware else None)
        return _sequence(b"e", (aware, key - start, getattr(key, "nanosecond", 0)))
    if isinstance(key, datetime.date):
        return b"d" + _number(key.toordinal())
    if isinstance(key, datetime.timedelta):
        return _sequence(b"f", (key.days, key.seconds, key.microseconds))
    if isinstance(key, datetime.time) and key.tzinfo is None:
        return _sequence(b"g", (key.hour, key.minute, key.second, key.microsecond))
    if isinstance(key, enum.Enum):
        return _sequence(b"x", (type(key).__qualname__, key.value))
    raise JobError(
        f"A key of type {type(key).__name__} cannot be grouped reliably. "
        "Use text, bytes, numbers, dates, None, or tuples of them."
    )


def plain_number(key: Any) -> Any:
    """The int, or else float, or else Fraction that equals a real number; None for other things."""
    import decimal
    import fractions
    import numbers

    if isinstance(key, numbers.Integral) or type(key).__name__ in ("bool", "bool_"):
        return int(key)
    if not isinstance(key, numbers.Real | decimal.Decimal):
        return None
    real: Any = key
    if real != real or real in (math.inf, -math.inf):
        return float(real)
    exact = fractions.Fraction(*real.as_integer_ratio())
    if exact.denominator == 1:
        return exact.numerator
    return float(exact) if abs(exact) < 2**53 and float(exact) == exact else exact
