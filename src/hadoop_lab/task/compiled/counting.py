"""The values of a job's own counters, in one task."""

from operator import index
from typing import Any

import cython


@cython.final
@cython.cclass
class CounterValues:
    _values: list[Any]

    def __init__(self) -> None:
        self._values = []

    def add_counter(self) -> int:
        self._values.append(0)
        return len(self._values) - 1

    def value(self, counter: cython.long) -> int:
        return int(self._values[counter])

    def increment(self, counter: Any, amount: Any) -> None:
        number: cython.long = counter if type(counter) is int else -1
        if not 0 <= number < len(self._values):
            raise ValueError(f"invalid counter {counter!r}: use get_counter(group, name)")
        self._values[number] += amount if type(amount) is int else index(amount)
