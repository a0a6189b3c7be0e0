"""On the node: makes the caller's files, and tells it what a command has done to them."""

import contextlib
import io
import os
import shutil
import stat
import tempfile
import threading
import time
from pathlib import Path
from typing import IO

from hadoop_lab.commands.remote import messages
from hadoop_lab.commands.remote.messages import Message

PAUSE_SECONDS = 0.2  # between two looks at a live call's files, or more if looking is slow

Look = dict[str, os.stat_result]


class Changes:
    def __init__(self, out: IO[bytes]) -> None:
        self._out, self._lock = out, threading.Lock()
        self._outlines: dict[object, str] = {}
        self._roots: list[str] = []
        self._known: Look = {}  # as the caller has them
        self._last: Look = {}
        self._next_look = 0.0

    def make(self, message: Message, content: IO[bytes]) -> None:
        """A folder comes after what is in it, or its time and mode would not last."""
        path, mode, changed, size = message.details
        is_folder = message.kind == messages.FOLDER
        os.makedirs(path if is_folder else os.path.dirname(path), exist_ok=True)
        if not is_folder:
            with open(path, "wb") as file:
                messages.copy(content, file.write, message.size)
                file.truncate(size)
        os.chmod(path, mode)
        os.utime(path, ns=(changed, changed))
        if message.kind == messages.OUTLINE:
            self._outlines[_identity(os.lstat(path))] = path

    def watch(self, roots: list[str]) -> None:
        self._roots, self._known = roots, _look(roots)

    def take(self, message: Message, content: bytes) -> None:
        """A change that the caller made meanwhile. It never replaces what the caller lacks."""
        path = message.details[0]
        with self._lock, contextlib.suppress(OSError):  # as in a folder that was not copied
            if os.path.isfile(path):
                if path in self._known and _identity(os.lstat(path)) == _identity(
                    self._known[path]
                ):
                    os.unlink(path)
                elif message.kind != messages.GONE:
                    from hadoop_lab.commands.remote.mirror import set_aside

                    set_aside(Path(path))
            self._known.pop(path, None)
            if message.kind == messages.GONE:
                os.rmdir(path)
            else:
                self.make(message, io.BytesIO(content))
                self._known[path] = os.lstat(path)

    def send_all(self) -> None:
        with self._lock:
            self._send(_look(self._roots))

    def send_settled(self) -> None:
        """While the command runs: what was the same in two looks, and so is not half written."""
        if (start := time.monotonic()) < self._next_look:
            return
        with self._lock:
            last, now, known = self._last, _look(self._roots), self._known
            self._last, self._next_look = now, start + max(PAUSE_SECONDS, 20 * _since(start))
            moving = {it for it in {*last, *now} if _state(last.get(it)) != _state(now.get(it))}
            # A file that was renamed keeps its old name until it is sent under the new one.
            inodes = {now[path].st_ino for path in moving & now.keys()}
            moving |= {path for path in known.keys() - now.keys() if known[path].st_ino in inodes}
            settled = {path: now[path] for path in now.keys() - moving}
            self._send(settled | {it: known[it] for it in moving & known.keys()}, is_live=True)
            # Even after no change: on Windows, the caller sees Ctrl-C only between two reads.
            messages.send(self._out.write, messages.END_OF_CHANGES)
            self._out.flush()

    def _send(self, after: Look, is_live: bool = False) -> None:
        before, kept, write = self._known, set(after), self._out.write
        changed = [path for path in after if _state(after[path]) != _state(before.get(path))]
        # A job's mark of success comes last, and so do removals, in case this is cut short.
        for path in sorted(changed, key=lambda path: (path.endswith("/_SUCCESS"), path)):
            now = after[path]
            details = path, stat.S_IMODE(now.st_mode), now.st_mtime_ns
            if original := self._outlines.get(_identity(now)):
                kept.add(original)
                if original != path:
                    said = f"{original} was not moved, since only its name had been copied\n"
                    messages.send(write, messages.STDERR, os.fsencode(said))
            elif stat.S_ISDIR(now.st_mode):
                messages.send(write, messages.FOLDER, b"", *details)
            elif stat.S_ISREG(now.st_mode):
                if not os.access(path, os.R_OK):
                    with contextlib.suppress(FileNotFoundError):
                        os.chmod(path, 0o600)
                if file := _copy_of(path, now) if is_live else open(path, "rb"):  # noqa: SIM115
                    with file:
                        messages.send_file(write, file, now.st_size, *details)
        for path in sorted(before.keys() - kept):
            if not os.path.lexists(path):
                messages.send(write, messages.GONE, b"", path, 0, 0)
        self._known = after


def _copy_of(path: str, found: os.stat_result) -> IO[bytes] | None:
    """None if it has changed again, as a later look will then see."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    with contextlib.suppress(FileNotFoundError), open(path, "rb") as file:
        shutil.copyfileobj(file, copy)
        if _identity(os.fstat(file.fileno())) == _identity(found):
            copy.seek(0)
            return copy
    copy.close()
    return None


def _look(roots: list[str]) -> Look:
    found, unseen = {}, list(roots)
    while unseen:
        if (path := unseen.pop()) not in found and not path.endswith("/__pycache__"):
            with contextlib.suppress(OSError):
                found[path] = os.lstat(path)
                if stat.S_ISDIR(found[path].st_mode):
                    unseen += [f"{path}/{name}" for name in os.listdir(path)]
    return found


def _identity(found: os.stat_result) -> object:
    return found.st_ino, found.st_mtime_ns, found.st_size


def _state(found: os.stat_result | None) -> object:
    """All that the caller is told of it."""
    return found and (found.st_mode, stat.S_ISDIR(found.st_mode) or _identity(found))


def _since(start: float) -> float:
    return time.monotonic() - start
