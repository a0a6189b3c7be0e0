"""A run's own folder, which also records what the run would leave behind if it were killed.

The run holds a lock on the folder, so a later one can tell that it has died, and clears up.
"""

import contextlib
import fcntl
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

Abandon = Callable[[str, str], None]  # ends the applications with a tag, and deletes a folder


class RunFolder:
    def __init__(self, path: Path) -> None:
        """Raises BlockingIOError if another process holds it."""
        self.path = path
        self.tag = f"hlab-run-{path.name}"  # on each of the run's applications
        self.scratch_name = f"_hlab-{path.name}"
        self._lock = _locked(path, fcntl.LOCK_NB)

    @classmethod
    def make(cls, home: Home) -> "RunFolder":
        with _all_runs(home) as runs:
            (path := runs / os.urandom(8).hex()).mkdir(mode=0o700)
            return cls(path)

    def note_scratch(self, place: str, folder: str) -> None:
        """Call before making it. `place` is "hdfs" or "local". A link's target takes no block."""
        os.symlink(folder, self.path / place)

    def forget_hdfs(self) -> None:
        (self.path / "hdfs").unlink(missing_ok=True)

    def clear(self, abandon: Abandon | None = None) -> None:
        """What is in HDFS stays on record until someone can reach it."""
        with contextlib.suppress(FileNotFoundError):
            shutil.rmtree(os.readlink(self.path / "local"), ignore_errors=True)
        if abandon and (self.path / "hdfs").is_symlink():
            with contextlib.suppress(LabError):
                abandon(self.tag, os.readlink(self.path / "hdfs"))
                self.forget_hdfs()
        for path in self.path.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path, ignore_errors=True)
        if not (self.path / "hdfs").is_symlink():
            shutil.rmtree(self.path, ignore_errors=True)
        os.close(self._lock)


def sweep(home: Home, abandon: Abandon | None = None) -> None:
    dead = []
    with _all_runs(home) as runs:
        for path in runs.iterdir():
            with contextlib.suppress(BlockingIOError, FileNotFoundError):
                dead.append(RunFolder(path))
    for run in dead:
        with contextlib.suppress(FileNotFoundError):  # it was just ending
            run.clear(abandon)


@contextlib.contextmanager
def _all_runs(home: Home) -> Iterator[Path]:
    """Held so that no run is swept between making its folder and locking it."""
    (runs := home.tmp / "runs").mkdir(parents=True, exist_ok=True)
    descriptor = _locked(runs, 0)
    try:
        yield runs
    finally:
        os.close(descriptor)


def _locked(folder: Path, flags: int) -> int:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | flags)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor
