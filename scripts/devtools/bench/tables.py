"""The input of the table jobs: CSV with quoted line breaks."""

import csv
import io
import random
from pathlib import Path

from hadoop_lab.task.spec import MB

_SHARE_WITH_A_BREAK = 0.1
_BLOCK, _LONGEST_ROW = 128 * MB, 1000


def write_invoices(data: Path, size: int, to: Path) -> None:
    """One day's real invoice lines, drawn at random. Some descriptions get a line break."""
    with (data / "retail" / "online-retail-2010-12-01.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    broken = [[*row[:2], row[2].replace(" ", "\n", 1), *row[3:]] for row in rows]
    whole_lines, broken_lines = list(map(_line, rows)), list(map(_line, broken))
    dice = random.Random(1)
    with (to / "invoices.csv").open("wb") as output:
        written = output.write(_line(header))
        while written < size:
            # The plain job would lose a row whose lines are in two of stock Hadoop's splits.
            is_broken = dice.random() < _SHARE_WITH_A_BREAK and -written % _BLOCK > _LONGEST_ROW
            written += output.write(dice.choice(broken_lines if is_broken else whole_lines))


def _line(row: list[str]) -> bytes:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerow(row)
    return text.getvalue().encode()
