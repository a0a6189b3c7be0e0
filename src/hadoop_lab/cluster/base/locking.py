"""One holder at a time for a folder. The lock is the folder itself, and ends with its process."""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path

from hadoop_lab import output

held: dict[Path, int] = {}  # the descriptors of this process's locks


@contextlib.contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    if folder in held:
        yield
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            output.progress(f"Waiting for another command to finish with {folder}")
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        held[folder] = descriptor
        yield
    finally:
        held.pop(folder, None)
        os.close(descriptor)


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
