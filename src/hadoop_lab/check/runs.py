"""One local run of a job, in a process group of its own."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.submit.request import Request, command
from hadoop_lab.task.text import from_bytes

CONSOLE_BYTES = 1 << 14
OUTPUT_LIMIT = 256 << 20  # outputs are compared in memory
MEMORY_LIMIT = 2 << 30  # for a submission, so that one cannot take the machine down
STOP_SECONDS = 2


class Run(NamedTuple):
    status: int | None  # None if the time ran out
    seconds: float
    lines: list[str]
    error: str


def run(home: Home, request: Request, time_limit: float | None = None) -> Run:
    """The request's words lack the output."""
    with tempfile.TemporaryDirectory(prefix="hlab-check-") as folder:
        output, started = Path(folder, "output"), time.monotonic()
        whole = request._replace(
            words=[*request.words, str(output)],
            local=True,
            output_is_last=True,
            memory_limit=MEMORY_LIMIT if time_limit else None,
        )
        arguments, environment = command(whole, home)
        with Path(folder, "console").open("w+b") as console:
            process = subprocess.Popen(
                arguments,
                env=environment | {"PYTHONBREAKPOINT": "0", "TMPDIR": folder},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=console,
                start_new_session=True,
            )
            try:
                status: int | None = process.wait(time_limit)
            except subprocess.TimeoutExpired:
                status = None
            finally:
                seconds = time.monotonic() - started
                _end(process)
            console.seek(max(0, os.fstat(console.fileno()).st_size - CONSOLE_BYTES))
            said = console.read().decode(errors="replace")
        if status != 0:
            return Run(status, seconds, [], f"\n{said}".rpartition("\nerror: ")[2].strip())
        parts = sorted(filter(Path.is_file, output.glob("[!_.]*")))
        if sum(part.stat().st_size for part in parts) > OUTPUT_LIMIT:
            limit = f"The output is over the limit of {OUTPUT_LIMIT >> 20} MB. Use a smaller input."
            return Run(1, seconds, [], limit)
        lines = [from_bytes(line) for part in parts for line in part.read_bytes().splitlines()]
        return Run(0, seconds, lines, "")


def _end(process: "subprocess.Popen[bytes]") -> None:
    """Asked first, so that it can tidy up. Then its children go too."""
    process.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(STOP_SECONDS)
    if sys.platform != "win32":  # there, a launcher's children end with it
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
