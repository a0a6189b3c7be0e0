"""One holder at a time for a folder. The lock is the folder itself, and ends with its process."""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path

from hadoop_lab import output

held: list[int] = []  # the descriptors of this process's locks


@contextlib.contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    held.append(descriptor)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            output.progress(f"Waiting for another command to finish with {folder}")
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        held.remove(descriptor)
        os.close(descriptor)
