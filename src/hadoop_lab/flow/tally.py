"""Counts the rows that a reader takes and skips, and shows examples of the skipped ones."""

from collections.abc import Callable, Iterator
from itertools import compress
from typing import Any

from hadoop_lab.errors import LabError
from hadoop_lab.flow.blocks import Block
from hadoop_lab.task.lines import TextFile
from hadoop_lab.task.spec import Counters, JobError

READ, SKIPPED = "rows read", "rows skipped"
_EXAMPLES = 4


class Ambiguous(ValueError):
    """A row or cell with two meanings. The job stops, since skipping it would bias the answer."""


class Tally:
    """One file's share of the counters in the group `name`."""

    def __init__(self, file: TextFile, name: str) -> None:
        self.file, self.context = file, file.context
        self._read = self.context.get_counter(name, READ)
        self._skipped = self.context.get_counter(name, SKIPPED)
        self._reasons: set[str] = set()

    def read(self, offset: int) -> None:
        if self.file.owns(offset):
            self.context.increment_counter(self._read, 1)

    def skip(self, offset: int, number: int, line: str, reason: object) -> None:
        """`number` is the line's. The first line with each reason is shown."""
        if not self.file.owns(offset):
            return
        self.context.increment_counter(self._skipped, 1)
        if str(reason) not in self._reasons and len(self._reasons) < _EXAMPLES:
            self._reasons.add(str(reason))
            self.context.note(f"Skipped line {number} of {self.name} ({reason}): {line[:120]!r}")

    def take(
        self, block: Block, read: Callable[[int], Any], ready: list[Any] | None = None
    ) -> Iterator[tuple[list[int], list[Any]]]:
        """The offsets and records of some of the task's own rows.

        Where `ready` has None, `read` makes the record of that index, or skips it by a ValueError.
        """
        records = ready or [None] * len(block)
        unread = [i for i, record in enumerate(records) if record is None]
        offsets, failure = block.offsets, None
        for i in unread:
            try:
                records[i] = read(i)
            except Ambiguous as fault:
                failure = JobError(f"line {block.numbers[i]}, {block.lines[i][:120]!r}, {fault}")
                del records[i:]  # the mapper may fail first, on a row above
                break
            except ValueError as reason:
                self.skip(offsets[i], block.numbers[i], block.lines[i], reason)
        if unread:
            is_read = [record is not None for record in records]
            offsets, records = list(compress(offsets, is_read)), list(compress(records, is_read))
        self.context.increment_counter(self._read, len(records))
        yield offsets, records
        if failure:
            raise failure

    @property
    def name(self) -> str:
        return self.file.name.rpartition("/")[2]


def require_rows(counters: Counters) -> None:
    """Fail a step whose readers got nothing: an empty answer would pass for a true one."""
    groups = sorted({group for group, name in counters if name in (READ, SKIPPED)})
    if not groups or any(counters.get((group, READ)) for group in groups):
        return
    skipped = sum(counters.get((group, SKIPPED), 0) for group in groups)
    cause = f"{skipped:,} skipped, as shown above" if skipped else "the input has none"
    raise LabError(
        f"No row of {' or '.join(groups)} could be read: {cause}. "
        "The job's --help says what input it takes."
    )
