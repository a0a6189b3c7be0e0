"""A process of its own for one piece of work, at the price of a fork."""

import ctypes
import importlib
import os
import pickle
import select
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl
# Importing these leaves nothing that differs between processes; `random` seeds itself at a fork.
_SHAREABLE = (os.path.dirname(os.__file__) + os.sep, os.path.dirname(os.path.dirname(__file__)))

Reply = Callable[[Any], NoReturn]


class Ended(Exception):
    """The process ended without a reply."""

    def __init__(self, code: int) -> None:
        self.code = code  # a signal's is negative


def die_with_parent(parent: int) -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)


def call(work: Callable[[Reply], Any]) -> Any:
    """What `work` returns, or gives to the function that it is passed, in a fork of this process.

    No code of a job's may ever have run in this process.
    """
    sys.stdout.flush()
    parent, known = os.getpid(), set(sys.modules)
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:

        def reply(value: Any) -> NoReturn:
            try:
                with open(writing, "wb") as pipe:
                    pickle.dump((value, _shareable(sys.modules.keys() - known)), pipe, 5)
            finally:
                os._exit(0)

        try:
            die_with_parent(parent)
            reply(work(reply))
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(1)
    os.close(writing)
    try:
        value, modules = _await_reply(child, reading)
    except KeyboardInterrupt:
        with suppress(OSError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
        raise
    for name in modules:  # so that the next fork finds them loaded
        with suppress(ImportError):
            importlib.import_module(name)
    return value


def _await_reply(child: int, reading: int) -> tuple[Any, list[str]]:
    with open(reading, "rb") as pipe:
        # The pipe may never end, if a process that the job forked holds it open.
        while not (is_ready := select.select([pipe], [], [], 0.5)[0]):
            if os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                is_ready = select.select([pipe], [], [], 0)[0]
                break
        replied: tuple[Any, list[str]] | None = None
        with suppress(EOFError, pickle.UnpicklingError):
            replied = pickle.load(pipe) if is_ready else None
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if replied is None:
        raise Ended(code)
    return replied


def _shareable(names: set[str]) -> list[str]:
    files = {name: getattr(sys.modules[name], "__file__", None) or "" for name in names}
    return [
        name
        for name, file in files.items()
        if file.startswith(_SHAREABLE)
        and (name.startswith("hadoop_lab.") or name.partition(".")[0] in sys.stdlib_module_names)
    ]
