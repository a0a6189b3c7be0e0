"""Records that are not one line each."""

from collections.abc import Callable, Iterator
from itertools import chain, repeat
from operator import add
from typing import Any

from hadoop_lab.flow.blocks import TOP, Block, Place, lines_from
from hadoop_lab.flow.survey import Batches, Fact, Facts, Reader, Share, places
from hadoop_lab.task.lines import Records, TextFile
from hadoop_lab.task.spec import RECORD_LIMIT, JobError

_FEW_PIECES = 2  # whose tasks read less from the top than a survey would


class Csv(Reader):
    """A step's `records`: each row as a dict by the file's header, or without one as a list.

    Other keywords go to `csv.reader`. Blank lines are skipped.
    """

    def __init__(self, header: bool = True, **dialect: Any) -> None:
        self.header, self.dialect = header, {"strict": True, **dialect}
        self.facts = {}  # its survey finds only where rows start, and so can be done without

    def rows(self, file: TextFile) -> Iterator[tuple[int, list[str]]]:
        """Every row that is not blank, the header too, with the offset at which it starts."""
        return Records(self._good_rows(file, TOP, None))

    def settled(
        self, sizes: list[int], pieces: Callable[[], int], run: Callable[..., Any]
    ) -> Reader:
        return super().settled(sizes, pieces, run) if pieces() > _FEW_PIECES else self

    def survey(self, share: Share) -> Iterator[Fact]:
        _, names = self._header(share.file)
        for _ in share.blocks(self._cut, count=lambda block: len(_bad_rows(block, names))):
            pass
        return iter(())

    def read(self, file: TextFile, facts: Facts) -> Batches:
        header, names = self._header(file)
        # A task starts above the file's first bad row, so that each one names that row.
        place = [it for it in places(facts, file) if not it.counted][-1]
        for offsets, rows in self._good_rows(file, place, names):
            if offsets and offsets[0] == header:
                offsets, rows = offsets[1:], rows[1:]
            yield offsets, list(map(dict, map(zip, repeat(names), rows))) if names else rows

    def _header(self, file: TextFile) -> tuple[int | None, list[str] | None]:
        offset, names = next(self.rows(file), (None, None)) if self.header else (None, None)
        if names and len(set(names)) < len(names):
            raise JobError(f"its header names a column twice: {names}")
        return offset, names

    def _good_rows(self, file: TextFile, place: Place, names: list[str] | None) -> Batches:
        for block in self._cut(lines_from(file, place)):
            if not (bad := _bad_rows(block, names)):
                yield block.offsets, block.cells
                continue
            yield block.offsets[: bad[0]], block.cells[: bad[0]]
            row, where = block.cells[bad[0]], f"the row at byte {block.offsets[bad[0]]}"
            if isinstance(row, str):
                raise JobError(f"{where} is not CSV ({row}). Look for a stray quote.")
            raise JobError(
                f"{where} has {len(row)} fields, but the header has {len(names or ())}: "
                f"{str(row)[:200]}"
            )

    def _cut(self, blocks: Iterator[Block]) -> Iterator[Block]:
        """In place of its cells, a row that is not CSV has the reason."""
        import csv

        offsets: list[int] = []  # of the lines that are in no earlier block of rows

        def ended(block: Block) -> Iterator[str]:
            offsets.extend(block.offsets)
            return map(add, block.lines, repeat("\n"))

        csv.field_size_limit(RECORD_LIMIT)
        reader = csv.reader(chain.from_iterable(map(ended, blocks)), **self.dialect)
        while True:
            done = reader.line_num
            rows: list[Any] = []
            starts, enough = [done], None
            while starts[-1] < (enough or done + 1):
                try:
                    rows.append(next(reader))
                except csv.Error as fault:
                    rows.append(str(fault))
                except StopIteration:
                    break
                starts.append(reader.line_num)
                enough = enough or done + len(offsets)
            if not rows:
                return
            starts.pop()
            block = Block([offsets[line - done] for line in starts], starts, [], rows)
            del offsets[: reader.line_num - done]
            yield block if all(rows) else block.where(rows)


def _bad_rows(block: Block, names: list[str] | None) -> list[int]:
    return [
        i
        for i, row in enumerate(block.cells)
        if type(row) is str or (names and len(row) != len(names))
    ]
