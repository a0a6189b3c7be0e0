"""Everything that the kit prints: results on stdout, progress and errors on stderr."""

import os
import sys
from collections.abc import Iterable, Sequence

# Ansible holds a command's stderr back until it ends, so its progress plug-in names a side channel.
PROGRESS_VARIABLE = "HLAB_PROGRESS_PIPE"


def result(text: str) -> None:
    print(text, flush=True)


def progress(text: str) -> None:
    if pipe := os.environ.get(PROGRESS_VARIABLE):
        with open(pipe, "a", encoding="utf-8") as channel:
            print(text, file=channel)
    else:
        print(text, file=sys.stderr, flush=True)


def error(text: str) -> None:
    print(f"error: {text}", file=sys.stderr, flush=True)


def agrees(question: str) -> bool:
    progress(f"{question} [y/N]")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table

    grid = Table(*header, box=None, pad_edge=False, show_header=any(header))
    for row in rows:
        grid.add_row(*row)
    # A pipe gets whole lines, and users' text is never read as markup.
    width = None if sys.stdout.isatty() else 10_000
    Console(markup=False, highlight=False, emoji=False, width=width).print(grid)
