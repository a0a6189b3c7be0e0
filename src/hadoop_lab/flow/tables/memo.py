"""Most columns hold few different cells, so each is worked on once."""

import datetime
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from hadoop_lab.flow.tables.style import Witness

_CELLS = 100_000  # that a reader remembers, in all its columns together
_LONGEST_CELL = 100
# A mapper could change any other value, such as a list from a job's own kind of cell.
_SHARED = {str, int, float, bool, Decimal, datetime.date, type(None), Witness}


class Memo(dict[str, Any]):
    """`memo[cell]` is `work(cell)`. Unlike lru_cache, it keeps no long cell and no list."""

    def __init__(self, work: Callable[[str], Any], columns: int = 1) -> None:
        self._work, self._limit = work, _CELLS // columns

    def __missing__(self, cell: str) -> Any:
        value = self._work(cell)
        if len(cell) <= _LONGEST_CELL and type(value) in _SHARED:
            if len(self) >= self._limit:
                self.clear()
            self[cell] = value
        return value

    def of(self, column: list[str]) -> list[Any]:
        return list(map(self.__getitem__, column))
