"""Runs another program to its end, and turns its failure into a message."""

import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from hadoop_lab.errors import LabError

SHOWN_LINES = 15


def run(
    arguments: Sequence[str | Path],
    *,
    failure: str,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    on_line: Callable[[str], None] | None = None,
) -> str:
    """Return what the program printed; if it fails, raise `failure` with its last lines."""
    lines = []
    with subprocess.Popen(
        arguments,
        env=env,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            lines.append(line)
            if on_line:
                on_line(line)
    if process.returncode:
        telling = [it for it in lines if not it.startswith("\tat ")]  # Java's frames bury the cause
        raise LabError(f"{failure}\n{''.join(telling[-SHOWN_LINES:]).rstrip()}")
    return "".join(lines)
