"""Copies of this machine's files on the node, and the way back for what a command does to them.

The copies lie under one folder as they do under / here, so relative paths need no change.
"""

import collections
import contextlib
import itertools
import os
import stat
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, NamedTuple

from hadoop_lab import file_uris, output
from hadoop_lab.commands.remote import messages
from hadoop_lab.commands.remote.messages import Message, Write
from hadoop_lab.errors import LabError

# Of a folder that a command may or may not read, such as the working one.
MOST_ENTRIES, MOST_MB = 5000, 64
HIDDEN_BUT_SENT = (".pytest_cache", ".ipynb_checkpoints")
# What is sent of a file, from least to most. A closed one cannot be opened there.
CLOSED, OUTLINED, WHOLE = range(3)


class Sent(NamedTuple):
    found: os.stat_result
    extent: int


class Mirror:
    is_live = False

    def __init__(self) -> None:
        self.root = f"/tmp/call-{os.urandom(6).hex()}"
        self.sent: dict[Path, Sent] = {}
        self.writable: dict[str, Path] = {}  # by their paths on the node
        self._folder_modes: dict[Path, int] = {}
        self._gone: list[Path] = []

    def place(self, path: PurePath) -> str:
        """An absolute path's on the node. A drive becomes a folder."""
        drive = path.drive.replace("\\", "/").strip("/").replace(":", "")
        return str(PurePosixPath(self.root, drive, *path.parts[1:]))

    def word(self, word: str) -> str:
        """What a path, plain or after file:, is called on the node."""
        if not os.path.isabs(path := file_uris.plain(word)):
            return word.replace(os.sep, "/")
        scheme = "" if path == word else word[: word.rindex(path)]
        return scheme + self.place(absolute(path)) + "/" * path.endswith(("/", os.sep))

    def add(self, path: Path, extent: int = WHOLE, depth: int = -1) -> None:
        """A file or folder, to any depth by default. Of one that is absent, the folders above."""
        if path.exists() and not (path.is_file() or path.is_dir()) and extent == WHOLE:
            raise LabError(f"{path} is not a regular file. Save it to one, or pipe it to -put -")
        nearest = next(level for level in (path, *path.parents) if os.path.exists(level))
        unseen = [(path, depth, frozenset[object]())] if nearest == path else []
        self._note(nearest, OUTLINED)
        while unseen:
            each, left, above = unseen.pop()
            found = self._note(each, extent)
            inode = found and (found.st_dev, found.st_ino)  # a link can make a loop
            if found and stat.S_ISDIR(found.st_mode) and left and inode not in above:
                unseen += [(it, left - 1, above | {inode}) for it in _entries(each, extent)]

    def add_nearby(self, folder: Path) -> None:
        """As much of a folder as is quick to copy, from the top down. The rest is closed."""
        waiting, entries, size = collections.deque(filter(Path.is_dir, [folder])), 0, 0
        while waiting:
            listed = _entries(each := waiting.popleft(), CLOSED)
            entries += len(listed)
            if entries > MOST_ENTRIES and each != folder:
                for closed in (each, *waiting):
                    self._note(closed, CLOSED)
                return
            self._note(each, WHOLE)
            for path in listed:
                if path.is_dir():
                    waiting += [path] * _is_of_the_project(path)
                    continue
                found = self._note(path, CLOSED)
                if found and size + found.st_size <= MOST_MB << 20 and os.access(path, os.R_OK):
                    size += found.st_size
                    self._note(path, WHOLE)

    def allow_writing(self, path: Path) -> None:
        """Changes come back only from these, whatever the node sends."""
        self.writable[self.place(path)] = path

    def send(self, write: Write) -> None:
        passed = {
            it for path, sent in self.sent.items() if sent.extent > CLOSED for it in path.parents
        }
        for path, sent in sorted(self.sent.items(), reverse=True):
            self._send_one(write, path, sent, is_passed=path in passed)

    def _send_one(self, write: Write, path: Path, sent: Sent, is_passed: bool) -> None:
        found, extent = sent
        is_folder = stat.S_ISDIR(found.st_mode)
        mode = stat.S_IMODE(found.st_mode) | (0o500 if is_folder else 0o400)
        if extent == CLOSED:
            mode = 0o700 * is_passed  # on the way to a file that was named
        details = self.place(path), mode, found.st_mtime_ns, found.st_size
        if is_folder or extent != WHOLE:
            messages.send(write, messages.FOLDER if is_folder else messages.OUTLINE, b"", *details)
            return
        try:
            with path.open("rb") as file:
                messages.send_file(write, file, found.st_size, *details)
        except PermissionError as fault:
            raise LabError(f"Cannot read {path}: {fault.strerror}") from None
        except EOFError:
            raise LabError(f"{path} changed while it was copied. Try again") from None

    def news(self) -> bytes:
        """What a live one has to tell the node, while the command runs."""
        return b""

    def receive(self, message: Message, stream: IO[bytes]) -> None:
        name, mode, time = message.details
        path = self._here(name)
        if message.kind == messages.GONE:
            self._gone.append(path)
        elif message.kind == messages.FOLDER:
            if is_new := not path.is_dir():
                set_aside(path)
                path.mkdir(parents=True)
            if is_new or path in self.sent:
                self._folder_modes[path] = mode & 0o777
        else:
            target = Path(os.path.realpath(path))
            target.parent.mkdir(parents=True, exist_ok=True)
            partial = target.with_name(f".hlab-{os.urandom(6).hex()}")
            try:
                with partial.open("wb") as file:
                    partial.chmod(mode & 0o777)
                    messages.copy(stream, file.write, message.size)
                os.utime(partial, ns=(time, time))
                if not self._is_as_sent(path) or self.sent[path].extent == CLOSED:
                    set_aside(target)
                partial.replace(target)
            finally:
                partial.unlink(missing_ok=True)

    def finish(self) -> None:
        """Once all has arrived. A link goes before what it leads to, which then stays."""
        gone = [path for path in self._gone if path in self.sent]
        for path in gone:
            if path.is_symlink() or self._is_as_sent(path):
                path.unlink()
        for path in reversed(gone):
            with contextlib.suppress(OSError):  # it holds something that the command never saw
                path.rmdir()
        for path, mode in reversed(self._folder_modes.items()):
            path.chmod(mode)

    def _note(self, path: Path, extent: int) -> os.stat_result | None:
        try:
            found = path.stat()
        except OSError:
            return None
        if not (stat.S_ISDIR(found.st_mode) or stat.S_ISREG(found.st_mode)):
            return None
        self.sent[path] = Sent(found, max(extent, self.sent.get(path, (found, extent))[1]))
        return found

    def _is_as_sent(self, path: Path) -> bool:
        if path not in self.sent or not path.is_file():
            return False
        then, now = self.sent[path].found, path.stat()
        return (then.st_mtime_ns, then.st_size) == (now.st_mtime_ns, now.st_size)

    def _here(self, name: str) -> Path:
        for place, path in self.writable.items():
            if f"{name}/".startswith(f"{place}/"):
                # The trash keeps a file under its whole path.
                parts = name.removeprefix(place).replace(self.root, "").split("/")[1:]
                if all(part not in ("", "..") and PurePath(part).name == part for part in parts):
                    return path.joinpath(*parts)
        raise LabError(f"The command may not write {name.removeprefix(self.root)!r}")


def absolute(word: str) -> Path:
    return Path(os.path.abspath(file_uris.plain(word)))


def _entries(folder: Path, extent: int) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError as fault:
        if extent == WHOLE:
            raise LabError(f"Cannot read {folder}: {fault.strerror}") from None
        return []


def _is_of_the_project(folder: Path) -> bool:
    is_private = folder.name.startswith(".") and folder.name not in HIDDEN_BUT_SENT
    return not (is_private or folder.name == "__pycache__" or os.path.exists(folder / "pyvenv.cfg"))


def set_aside(path: Path) -> None:
    """The command has not seen this file, so it cannot have meant to replace it."""
    if os.path.lexists(path):
        backups = (path.with_name(f"{path.name}.~{n}~") for n in itertools.count(1))
        backup = next(each for each in backups if not os.path.lexists(each))
        output.progress(f"The old {path} is now {path.rename(backup)}")
