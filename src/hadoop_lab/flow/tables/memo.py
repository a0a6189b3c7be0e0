"""Most columns hold few different cells, so each is worked on once."""

import datetime
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from hadoop_lab.flow.tables.style import Witness

_CELLS = 100_000  # that a reader remembers, in all its columns together
_FEW_CELLS = 5000
_LONGEST_CELL = 100
# A mapper could change any other value, such as a list from a job's own kind of cell.
_SHARED = {str, int, float, bool, Decimal, datetime.date, type(None), Witness}


class Memo(dict[str, Any]):
    """`memo[cell]` is `work(cell)`. Unlike lru_cache, it keeps no long cell and no list."""

    __slots__ = ("_limit", "_misses", "_work")

    def __init__(self, work: Callable[[str], Any], columns: int = 1) -> None:
        self._work, self._limit = work, _CELLS // columns
        self._misses = 0

    def __missing__(self, cell: str) -> Any:
        self._misses += 1
        value = self._work(cell)
        if len(cell) <= _LONGEST_CELL and type(value) in _SHARED:
            if len(self) >= self._limit:
                self.clear()
            self[cell] = value
        return value

    @property
    def is_crowded(self) -> bool:
        """Whether the column has so many different cells that most may be new."""
        return self._misses > _FEW_CELLS

    def of(self, column: list[str]) -> list[Any]:
        return list(map(self.__getitem__, column))
