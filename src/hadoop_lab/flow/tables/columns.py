"""The columns that a job wants, and where a file's header puts them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from hadoop_lab.flow.tables import cells

Kind = Callable[..., Any]


class Column:
    """Found by its name or an alias in a header, and without one by its position, from 1.

    An `optional` column's empty or n/a cell is None. Any other bad cell skips its row.
    """

    def __init__(
        self, position: int | None, kind: Kind = cells.text, *aliases: str, optional: bool = False
    ) -> None:
        self.position, self.kind, self.aliases, self.optional = position, kind, aliases, optional
        self.answers_to_own_name = True
        self.preferred: Sequence[str] = ()

    @classmethod
    def chosen(cls, choice: str, kind: Kind = cells.text, prefer: Sequence[str] = ()) -> "Column":
        """The column that a user gave by number or by name, unless a `prefer` name is there."""
        by_number = choice.strip().isdecimal() and int(choice) > 0
        column = cls(int(choice), kind) if by_number else cls(None, kind, choice)
        column.answers_to_own_name, column.preferred = False, prefer
        return column

    def names(self, own: str) -> tuple[str, ...]:
        return (own, *self.aliases) if self.answers_to_own_name else self.aliases


@dataclass
class Rest:
    """The other columns, as a list. With a kind of number, only those that hold numbers."""

    kind: Kind = cells.text


def words(name: str) -> list[str]:
    """UnitPrice, unit_price and "Unit price " have the same."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W_]+", cells.folded(spaced))


def find(names: Sequence[str], header: Sequence[str], loosely: bool = False) -> list[int]:
    """Where the first of the names that fits is. Loosely, "Salary (USD)" fits salary."""
    spelled = [words(cell) for cell in header]
    for name in names:
        wanted = "".join(words(name)) or name
        if found := [i for i, cell in enumerate(spelled) if "".join(cell) == wanted]:
            return found
    for name in names if loosely else ():
        if len(found := [i for i, cell in enumerate(spelled) if name in cell]) == 1:
            return found
    return []
