"""One local run of a job of your own, in a process group of its own."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import NamedTuple

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.submit.request import Request, command
from hadoop_lab.task.text import from_bytes

CONSOLE_BYTES = 1 << 14
OUTPUT_LIMIT = 256 << 20  # outputs are compared in memory
STOP_SECONDS = 2
LOOK_SECONDS = 0.01


class Run(NamedTuple):
    status: int
    lines: list[str]
    error: str


def run(home: Home, request: Request, is_abandoned: threading.Event) -> Run:
    """The request's words lack the output."""
    with tempfile.TemporaryDirectory(prefix="hlab-check-") as folder:
        output = Path(folder, "output")
        whole = request._replace(
            words=[*request.words, str(output)],
            local=True,
            output_is_last=True,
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
                while process.poll() is None and not is_abandoned.wait(LOOK_SECONDS):
                    pass
            finally:
                _end(process)
            console.seek(max(0, os.fstat(console.fileno()).st_size - CONSOLE_BYTES))
            said = console.read().decode(errors="replace")
        if status := process.returncode:
            return Run(status, [], f"\n{said}".rpartition("\nerror: ")[2].strip())
        parts = sorted(filter(Path.is_file, output.glob("[!_.]*")))
        if sum(part.stat().st_size for part in parts) > OUTPUT_LIMIT:
            limit = f"The output is over the limit of {OUTPUT_LIMIT >> 20} MB. Use a smaller input."
            return Run(1, [], limit)
        lines = [from_bytes(line) for part in parts for line in part.read_bytes().splitlines()]
        return Run(0, lines, "")


def _end(process: "subprocess.Popen[bytes]") -> None:
    """Asked first, so that it can tidy up. Then its children go too."""
    process.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(STOP_SECONDS)
    if sys.platform != "win32":  # there, a launcher's children end with it
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
