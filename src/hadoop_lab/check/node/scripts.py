"""A script with files for its streams. One in Python runs in a fork, to save starting Python."""

import atexit
import contextlib
import gc
import io
import os
import re
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from hadoop_lab.errors import LabError
from hadoop_lab.task import failure, streaming

assert sys.platform == "linux"

SHOWN_LINES = 40
_COUNTER = re.compile(rb"^reporter:counter:([^,\n]*),([^,\n]*), *(-?\d{1,19})\s*$", re.MULTILINE)


class Ended(NamedTuple):
    written: bytes
    counts: list[tuple[str, str, int]]  # a group, a name and an amount


def run(
    what: str,
    folder: Path,
    words: Sequence[str],
    given: bytes,
    variables: Mapping[str, str],
    first: Callable[[], None] = lambda: None,
) -> Ended:
    """The script is in `folder`. It works in a new one, with links to the files there."""
    task = Path(tempfile.mkdtemp())
    (work := task / "work").mkdir()
    for name in os.listdir(folder):
        (work / name).symlink_to(folder / name)
    (task / "0").write_bytes(given)
    if not (child := os.fork()):
        status = 1
        try:
            for number, flags in enumerate((os.O_RDONLY, *[os.O_WRONLY | os.O_CREAT] * 2)):
                os.dup2(os.open(task / str(number), flags | os.O_APPEND, 0o600), number)
            os.chdir(work)
            os.environ.update(variables, PWD=str(work), PYTHONPATH=str(work))
            first()
            status = _start(streaming.command_line(list(words)))
        except OSError as fault:
            print(f"Cannot run {words[0]}: {fault}", file=sys.stderr, flush=True)
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    written, said = (task / "1").read_bytes(), (task / "2").read_bytes()
    for name in "012":
        (task / name).unlink()
    if status:
        from hadoop_lab.conversion import python2

        lines = [it for it in said.splitlines() if not it.startswith(b"reporter:")][-SHOWN_LINES:]
        text = b"\n".join(it[:1000] for it in lines).decode(errors="replace")
        advice = python2.advice(folder / words[0]) if "Error" in text else ""
        text = f"{text}\n{advice}".replace(f"{work}/", "").strip() or "It wrote nothing to stderr."
        raise LabError(f"The {what} ({words[0]}) exited with status {status}:\n{text}")
    counts = [(os.fsdecode(g), os.fsdecode(n), int(it)) for g, n, it in _COUNTER.findall(said)]
    return Ended(written, counts)


def _start(command: list[str]) -> int:
    if command[0] != sys.executable or command[1].startswith("-"):
        os.execvp(command[0], command)
    path = os.path.abspath(command[1])
    sys.argv, sys.path[:0] = command[1:], [os.getcwd()]
    sys.stdin = open(0, encoding="utf-8", errors="surrogateescape", newline="\n")  # noqa: SIM115
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__, status = path, 0
    try:
        exec(compile(Path(path).read_bytes(), path, "exec", dont_inherit=True), vars(main))
    except SystemExit as ending:
        status = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
        if status and not isinstance(ending.code, int):
            print(ending.code, file=sys.stderr)
    except BaseException as fault:
        print(failure.explain("", fault).removeprefix(":\n"), file=sys.stderr)
        status = 1
    atexit._run_exitfuncs()
    for file in (*gc.get_objects(), sys.__stdout__, sys.__stderr__):
        if issubclass(type(file), io.TextIOWrapper | io.BufferedWriter):
            with contextlib.suppress(ValueError):  # it is closed
                file.flush()  # type: ignore[union-attr]
    return status & 0xFF
