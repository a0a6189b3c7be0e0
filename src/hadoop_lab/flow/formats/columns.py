"""The columns that a job names, and how its keys and values fill them."""

import copy
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date, datetime
from itertools import chain
from numbers import Integral, Real
from typing import Any, get_args, get_origin

from hadoop_lab.task.failure import brief
from hadoop_lab.task.record_files import RecordFormat
from hadoop_lab.task.spec import MB, JobError

# Each type that a column can have in any format, with the values that it takes.
_TAKES: dict[type, Any] = {
    str: str,
    int: Integral,
    float: Real,
    bool: bool,
    bytes: bytes,
    date: date,
    datetime: datetime,
}
_NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__"
_BATCH_BYTES = 2 * MB
_MOST_ROWS = 8192


def rows_at_once(rows: int, size: int) -> int:
    """How many rows to hold as Python objects, if so many took `size` bytes in a file."""
    return max(1, min(_MOST_ROWS, _BATCH_BYTES * rows // (size or 1)))


class ColumnFormat(RecordFormat):
    compressions: Sequence[str]  # the first is the default

    def __init__(
        self,
        columns: Sequence[str] | Mapping[str, Any] | None = None,
        *,
        compression: str | None = None,
    ) -> None:
        self.title = f"flow.{type(self).__name__}"
        if isinstance(columns, str) or not all(isinstance(it, str) for it in columns or ()):
            raise JobError(
                f'{self.title} takes the columns\' names, as ["a", "b"], not {columns!r}.'
            )
        self.names = None if columns is None else list(dict.fromkeys(columns))
        self.types = dict(columns) if isinstance(columns, Mapping) else {}
        self.compression = compression or self.compressions[0]
        if self.compression not in self.compressions:
            raise JobError(
                f"{self.title} has no compression {compression!r}. "
                f"Choose one of: {', '.join(self.compressions)}"
            )

    def check_writable(self) -> None:
        if not self.types:
            raise JobError(
                f"To write {self.title}, give each column's type: "
                f'{self.title}({{"word": str, "count": int}})'
            )

    def described(
        self, name: str, simple: Mapping[type, Any], listed: Callable[[Any], Any]
    ) -> Any | None:
        """The format's own description of a column that has a Python type."""

        def describe(kind: Any) -> Any:
            if get_origin(kind) is list:
                return listed(describe(*get_args(kind)))
            if not (isinstance(kind, type) and kind in simple):
                raise JobError(
                    f"The column {name} of {self.title} cannot have the type {self.types[name]}. "
                    f"Give it {', '.join(it.__name__ for it in _TAKES)}, a list such as list[int], "
                    "or a type in the format's own terms."
                )
            return simple[kind]

        kind = self.types[name]
        return describe(kind) if isinstance(kind, type) or get_origin(kind) else None

    def from_folders(self, file: str, stored: Collection[str]) -> dict[str, str | None]:
        """The wanted columns that are not stored. Spark and Hive name folders after them."""
        from urllib.parse import unquote

        folders = (folder.partition("=") for folder in file.split("/")[:-1])
        named = {unquote(name): unquote(value) for name, equals, value in folders if equals}
        wanted = [name for name in self.names or () if name not in stored]
        if missing := [name for name in wanted if name not in named]:
            raise JobError(
                f"it has no column {missing[0]!r}. It has: {', '.join([*stored, *named])}"
            )
        return {name: None if named[name] == _NULL_FOLDER else named[name] for name in wanted}


class RowWriter:
    """Makes a row of each record, and passes the rows on in batches."""

    def __init__(self, types: Mapping[str, Any]) -> None:
        self.types, self.names = types, list(types)
        self.rows: list[tuple[Any, ...]] = []
        self.most = 1
        self.can_change = not all(isinstance(kind, type) for kind in types.values())

    def write(self, columns: list[Sequence[Any]]) -> int:
        """Returns how many rows may wait for the next call."""
        raise NotImplementedError

    def emit(self, key: Any, value: Any) -> None:
        row = self._row(key, value)
        self.rows.append(copy.deepcopy(row) if self.can_change else row)
        if len(self.rows) >= self.most:
            self.flush()

    def _row(self, key: Any, value: Any) -> tuple[Any, ...]:
        row = () if key is None else key if isinstance(key, tuple) else (key,)
        if isinstance(value, dict):
            lacking = [name for name in self.names if name not in value]
            if not lacking:
                return tuple(map(value.__getitem__, self.names))
            if len(lacking) != len(row):
                raise JobError(f"the record {brief(value)} lacks the column {lacking[-1]}.")
            return tuple(map((value | dict(zip(lacking, row, strict=True))).get, self.names))
        if value is not None or len(row) < len(self.names):
            row += value if isinstance(value, tuple) else (value,)
        if len(row) != len(self.names):
            raise JobError(
                f"the record {brief(row)} has {len(row)} fields, but the columns are "
                f"{', '.join(self.names)}. The key's fields come first, and a key of None has none."
            )
        return row

    def flush(self) -> None:
        if rows := self.rows:
            self.rows = []
            columns: list[Sequence[Any]] = list(zip(*rows, strict=True))
            for (name, kind), values in zip(self.types.items(), columns, strict=True):
                _check(name, kind, values)
            # Growing slowly, in case the first rows are the only small ones.
            self.most = min(4 * self.most, self.write(columns))


def _check(name: str, kind: Any, values: Sequence[Any]) -> None:
    """A library would silently cut 2.5 to 2, or a time to its date."""
    is_list = get_origin(kind) is list
    if not (is_list or isinstance(kind, type)):
        return
    for found in set(map(type, values)) - {type(None)}:
        fits = issubclass(found, (list, tuple) if is_list else _TAKES[kind])
        if not fits or (kind is date and issubclass(found, datetime)):
            value = next(it for it in values if type(it) is found)
            wanted = "list" if is_list else kind.__name__
            raise JobError(
                f"the column {name} takes {wanted}, and got the {found.__name__} {brief(value)}. "
                "Convert the value, or change the column's type."
            )
    if is_list:
        _check(name, get_args(kind)[0], list(chain.from_iterable(filter(None, values))))
    elif kind is datetime and (zoned := [it for it in values if it and it.tzinfo]):
        raise JobError(
            f"the column {name} takes times without a zone, and got {zoned[0]}. "
            "Remove the zone, or give the column a type in the format's own terms."
        )
