"""One holder at a time for a folder. A lock ends with its process."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from hadoop_lab import output

held: dict[Path, int] = {}  # the descriptors of this process's locks

if sys.platform == "win32":

    @contextlib.contextmanager
    def _lock(folder: Path, on_waiting: Callable[[], None]) -> Iterator[int]:
        """Windows cannot lock a folder, nor delete one that holds an open file. So the lock is an
        empty database among the user's own temporary files."""
        import sqlite3
        import tempfile

        from hadoop_lab.cluster.base.digests import fingerprint

        name = f"hlab-{fingerprint(os.path.normcase(folder))}.lock"
        with contextlib.closing(sqlite3.connect(Path(tempfile.gettempdir(), name), 0.2)) as lock:
            has_waited = False
            while not lock.in_transaction:
                try:
                    lock.execute("BEGIN EXCLUSIVE")
                except sqlite3.OperationalError as fault:
                    if fault.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                        raise
                    if not has_waited:
                        on_waiting()
                    has_waited = True
            yield -1

else:
    import fcntl

    @contextlib.contextmanager
    def _lock(folder: Path, on_waiting: Callable[[], None]) -> Iterator[int]:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                on_waiting()
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield descriptor
        finally:
            os.close(descriptor)


@contextlib.contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    if folder in held:
        yield
        return
    waiting = f"Waiting for another command to finish with {folder}"
    with _lock(folder, lambda: output.progress(waiting)) as held[folder]:
        try:
            yield
        finally:
            del held[folder]


@contextlib.contextmanager
def lock_home(root: Path) -> Iterator[None]:
    """Hold HLAB_HOME, also before it exists. A folder made only for that goes again."""
    made = [folder for folder in (root, *root.parents) if not os.path.exists(folder)]
    with contextlib.ExitStack() as locks:
        # A folder that cannot be made is among the faults that the checks list.
        with contextlib.suppress(OSError):
            while True:
                root.mkdir(0o700, parents=True, exist_ok=True)
                before = root.stat().st_ino
                locks.enter_context(exclusive(root))
                if root.exists() and root.stat().st_ino == before:
                    break
                locks.close()  # the command before has destroyed it
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                for folder in made:
                    folder.rmdir()
