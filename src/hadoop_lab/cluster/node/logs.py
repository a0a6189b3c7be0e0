"""Daemons' log files, and the error that ended one."""

import re
from pathlib import Path

from hadoop_lab.cluster.plan.home import Home

TAIL_BYTES = 1 << 18
SHOWN_LINES = 8
RECORD_START = re.compile(r"^(?=\d{4}-\d\d-\d\d \d\d:)", re.MULTILINE)


def log_file(home: Home, daemon: str) -> Path:
    return home.logs / f"{daemon}.log"


def size(home: Home, daemon: str) -> int:
    file = log_file(home, daemon)
    return file.stat().st_size if file.exists() else 0


def last_error(home: Home, daemon: str, since: int = 0) -> str:
    """The last error after byte `since`, without stack frames; else the last lines."""
    end = size(home, daemon)
    if not end:
        return "(its log is empty)"
    with log_file(home, daemon).open("rb") as file:
        file.seek(max(since if since <= end else 0, end - TAIL_BYTES))  # past the end: rotated
        text = file.read().decode(errors="replace")
    records = RECORD_START.split(text)
    errors = [one for one in records if re.match(r"\S+ \S+ (ERROR|FATAL) ", one)]
    # A DataNode says why its storage is unusable in a warning, and then only that it is exiting.
    warnings = [one for one in records if re.match(r"\S+ \S+ WARN common.Storage", one)]
    telling = warnings[-1:] + errors[-1:] if errors else records[-2:]
    lines = [line for one in telling for line in one.splitlines() if line and line[0] != "\t"]
    return "\n".join(line[:400] for line in lines[-SHOWN_LINES:])
