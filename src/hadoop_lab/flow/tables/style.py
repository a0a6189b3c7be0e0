"""How the input writes its numbers, dates and labels."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from typing import Any

from hadoop_lab.flow.survey import SPELLING, Fact, Facts, answers
from hadoop_lab.flow.tables import cells
from hadoop_lab.flow.tables.columns import Kind
from hadoop_lab.flow.tally import Ambiguous
from hadoop_lab.task.lines import TextFile
from hadoop_lab.task.spec import JobError

_CHOICES: dict[str, dict[str, Any]] = {
    "separator": {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "},
    "header": {"yes": True, "no": False},
    "decimal": {"point": ".", "comma": ","},
    "dates": {"day-first": "day", "month-first": "month"},
}
IF_DATA = "If that line is data, add -D hlab.table.header=no"
_WITNESSES = 50_000
NAME_SEPARATOR = f"Name the separator: -D hlab.table.separator={' or '.join(_CHOICES['separator'])}"


def stated(file: TextFile, name: str) -> Any:
    given, choices = file.context.job_conf.get(f"hlab.table.{name}"), _CHOICES[name]
    if given is not None and given not in choices:
        raise JobError(f"hlab.table.{name} is {given!r}. Give it one of: {' '.join(choices)}")
    return choices.get(given)


def convert(read: Kind, name: str, kind: Kind, cell: str, index: int | None = None) -> Any:
    try:
        if not cell:
            raise ValueError("is empty")
        return read(name, kind, cell)
    except Ambiguous as fault:
        raise Ambiguous(f"is ambiguous: {cell} {fault}") from None
    except ValueError as fault:
        place = "" if index is None else f", in column {index + 1},"
        raise ValueError(f"{name}{place} {fault}") from None


class OutOfTurn(Exception):
    """A cell that must be read with the rest of its row, after the rows above."""


class Witness:
    """Reads cells for the survey, and keeps what they show."""

    def __init__(self, way: Any = None, point_is_sure: bool = False) -> None:
        self.way, self.point_is_sure, self.facts = way, point_is_sure, list[Fact]()

    def __call__(self, name: str, kind: Kind, cell: str) -> None:
        try:  # noqa: SIM105, as suppress() takes longer than most kinds
            _ = kind(cell, None) if kind in cells.NUMERIC else kind(cell)
        except Ambiguous:
            pass
        if kind is cells.label:
            self.facts.append(((SPELLING, name, cells.folded(cell)), self.way, cells.text(cell), 1))
        elif kind in cells.NUMERIC and (mark := cells.mark_shown(cell, self.point_is_sure)):
            self.facts.append((("decimal",), self.way, mark, 1))
        elif kind is cells.date and (first := cells.order_shown(cell)):
            self.facts.append((("dates",), self.way, first, 1))


class Testimony:
    """Counts the witnesses of cells, which is quicker than counting their facts."""

    def __init__(self) -> None:
        self._heard: Counter[Witness] = Counter()

    def hear(self, witnesses: Iterable[Witness]) -> Iterator[Fact]:
        """The facts so far, once there are too many to keep."""
        self._heard.update(witnesses)
        return self.facts() if len(self._heard) > _WITNESSES else iter(())

    def facts(self) -> Iterator[Fact]:
        heard, self._heard = self._heard, Counter()
        for witness, count in heard.items():
            for topic, way, answer, _ in witness.facts:
                yield topic, way, answer, count


class Style:
    """Reads a cell as the user said to, or else as all the cells that leave no doubt agree."""

    def __init__(self, file: TextFile, facts: Facts, ways: Container[Any]) -> None:
        self.file, self.facts, self._ways, self._has_merged = file, facts, ways, False
        self.mark, self._first = self._agreed("decimal"), self._agreed("dates")

    def _agreed(self, name: str) -> Any:
        shown = list(answers(self.facts, self._ways, name))
        return stated(self.file, name) or (shown[0] if len(shown) == 1 else None)

    def __call__(self, name: str, kind: Kind, cell: str) -> Any:
        if kind is cells.label:
            return self._commonest(name, cells.text(cell))
        if kind in cells.NUMERIC:
            return kind(cell, self.mark)
        return kind(cell, self._first) if kind is cells.date else kind(cell)

    def silently(self, name: str, kind: Kind, cell: str) -> Any:
        """For cells that are read out of order. Refuses one that would cause a note."""
        if kind is cells.label and not self._has_merged:
            own = cells.text(cell)
            if self._spelling(name, own) != own:
                raise OutOfTurn
            return own
        return self(name, kind, cell)

    def _commonest(self, name: str, own: str) -> str:
        chosen = self._spelling(name, own)
        if chosen != own and not self._has_merged:
            self._has_merged = True
            self.file.context.note(f"Spellings count together, such as {own!r} and {chosen!r}.")
        return chosen

    def _spelling(self, name: str, own: str) -> str:
        topic = SPELLING, name, cells.folded(own)
        if len(self.facts.get(topic, ())) < 2:
            return own
        counts = answers(self.facts, self._ways, *topic)
        # In a tie, Toys comes before TOYS and toys.
        chosen: str = min(counts, key=lambda s: (-counts[s], s.isupper(), len(s), s), default=own)
        return chosen
