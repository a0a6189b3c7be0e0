"""A process of its own for one piece of work, at the price of a fork."""

import ctypes
import importlib
import os
import pickle
import select
import signal
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import islice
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


class Fork:
    """Runs `work` in a fork of this process, in which no code of a job's may ever have run."""

    def __init__(self, work: Callable[[Reply], Any]) -> None:
        sys.stdout.flush()
        parent, known = os.getpid(), len(sys.modules)
        self._reading, writing = os.pipe()
        self._pid = os.fork()
        if self._pid:
            os.close(writing)
            return

        def reply(value: Any) -> NoReturn:
            try:
                with open(writing, "wb") as pipe:
                    pickle.dump((value, _shareable(_imported_since(known))), pipe, 5)
            finally:
                os._exit(0)

        try:
            die_with_parent(parent)
            reply(work(reply))
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(1)

    def fileno(self) -> int:
        return self._reading

    def has_exited(self) -> bool:
        return bool(os.waitid(os.P_PID, self._pid, os.WEXITED | os.WNOHANG | os.WNOWAIT))

    def result(self) -> Any:
        """What `work` returned, or gave to the function that it was passed. See `first_to_end`."""
        replied = None
        with open(self._reading, "rb") as pipe, suppress(EOFError, pickle.UnpicklingError):
            replied = pickle.load(pipe) if select.select([pipe], [], [], 0)[0] else None
        code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        if replied is None:
            raise Ended(code)
        value, modules = replied
        for name in modules:  # so that the next fork finds them loaded
            with suppress(ImportError):
                importlib.import_module(name)
        return value

    def kill(self) -> None:
        with suppress(OSError):
            os.close(self._reading)
            os.kill(self._pid, signal.SIGKILL)
            os.waitpid(self._pid, 0)


def first_to_end(forks: Collection[Fork]) -> Fork:
    while True:
        # A pipe may never end, if a process that the job forked holds it open.
        ended = select.select(forks, [], [], 0.5)[0] or [it for it in forks if it.has_exited()]
        if ended:
            return ended[0]


def _shareable(names: set[str]) -> list[str]:
    files = {name: getattr(sys.modules[name], "__file__", None) or "" for name in names}
    return [
        name
        for name, file in files.items()
        if file.startswith(_SHAREABLE)
        and (name.startswith("hadoop_lab.") or name.partition(".")[0] in sys.stdlib_module_names)
    ]


def _imported_since(count: int) -> set[str]:
    """Without touching the older names, each of which would copy a page of the parent's."""
    return set(islice(reversed(sys.modules), max(0, len(sys.modules) - count)))
