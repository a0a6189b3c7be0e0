"""Copies folders and unpacks archives that others made: under limits, and only into one folder."""

import bz2
import gzip
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, Protocol

from hadoop_lab.errors import LabError
from hadoop_lab.submit.job_files import COUNT_LIMIT

SIZE_LIMIT = 256 << 20
PATH_LIMIT, DEPTH_LIMIT = 500, 40
COMPRESSIONS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
ZIP = b"PK\x03\x04"
TAR, TAR_AT = b"ustar", 257
# These are zip files too, but hold no job.
DOCUMENTS = (".docx", ".xlsx", ".pptx", ".odt", ".ods", ".pages", ".jar")
# What systems and tools leave in a folder.
LITTER = (
    *(".DS_Store", "__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__", ".ipynb_checkpoints"),
    *(".git", ".gitignore", ".gitkeep", ".idea", ".vscode", ".pytest_cache", "site-packages"),
    *(".github", ".gitattributes", ".venv", ".mypy_cache", ".ruff_cache"),
)
DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError, NotImplementedError, RecursionError),
)


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def is_litter(name: str) -> bool:
    return name in LITTER or name.startswith("._")


def files_below(folder: Path) -> list[Path]:
    found = []
    for top, folders, names in os.walk(folder, onerror=_raise):
        folders[:] = [name for name in folders if not is_litter(name)]
        found += [Path(top, name) for name in names if not is_litter(name)]
    return sorted(filter(Path.is_file, found))


def _raise(fault: OSError) -> None:
    raise fault


def is_archive(file: Path) -> bool:
    start = _start(file)
    is_packed = start.startswith((ZIP, *COMPRESSIONS)) or start[TAR_AT:] == TAR
    return is_packed and file.suffix.lower() not in DOCUMENTS


def _start(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(TAR_AT + len(TAR))


class Unpacker:
    """The limits hold for all that one of these writes, so archives in archives share them."""

    def __init__(self, times: int = 1) -> None:
        """A whole class may take some `times` what one submission may."""
        self.most_bytes, self.most_files = SIZE_LIMIT * times, COUNT_LIMIT * times
        self.bytes_left, self.files_left = self.most_bytes, self.most_files

    def copy(self, source: Path, target: Path, withheld: Collection[Path] = ()) -> None:
        """Without links that lead out of the folder, perhaps to an answer or to another's work."""
        top = source.resolve()
        for file in files_below(source) if source.is_dir() else [source]:
            place = {(real := file.resolve()), *real.parents}
            if top in place and place.isdisjoint(withheld):
                with file.open("rb") as stream:
                    self._write(stream, target / _within_limits(file.relative_to(source)))

    def unpack(self, archive: Path, folder: Path) -> None:
        """Only regular files are made, so no link can lead a later one out of the folder."""
        start = _start(archive)
        try:
            if start.startswith(ZIP):
                self._unzip(archive, folder)
            elif start[TAR_AT:] == TAR:
                self._untar(archive, folder)
            else:
                self._decompress(archive, start, folder)
        except DAMAGE as fault:
            raise LabError(f"{archive.name} cannot be unpacked: {fault}") from None

    def _decompress(self, archive: Path, start: bytes, folder: Path) -> None:
        """First, since tarfile would read a header of any length into memory."""
        (opener,) = (it for mark, it in COMPRESSIONS.items() if start.startswith(mark))
        with opener(archive) as stream:
            self._write(stream, inner := folder / archive.stem)
        if _start(inner)[TAR_AT:] == TAR:
            self.bytes_left += inner.stat().st_size
            whole = inner.rename(folder.with_name(f"{folder.name}.tar"))
            self._untar(whole, folder)
            whole.unlink()

    def _untar(self, archive: Path, folder: Path) -> None:
        with tarfile.open(archive, "r:") as members:
            for member in members:
                target = _place(folder, member.name)
                if target and member.isfile() and (stream := members.extractfile(member)):
                    self._write(stream, target)

    def _unzip(self, archive: Path, folder: Path) -> None:
        with zipfile.ZipFile(archive) as members:
            for member in members.infolist():
                target = _place(folder, member.filename)
                if not target or member.filename.endswith(("/", "\\")):
                    continue
                if member.flag_bits & 1:
                    raise ValueError("it has a password")
                # zipfile sets no bound on what one read of the other methods gives.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ValueError("it is not compressed with zip's usual method, deflate")
                with members.open(member) as stream:
                    self._write(stream, target)

    def _write(self, stream: Readable, target: Path) -> None:
        self.files_left -= 1
        if self.files_left < 0:
            raise LabError(f"It holds more than the limit of {self.most_files:,} files")
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as file:
            while block := stream.read(1 << 20):
                self.bytes_left -= len(block)
                if self.bytes_left < 0:
                    raise LabError(f"It holds more than the limit of {self.most_bytes >> 20:,} MB")
                file.write(block)


def _place(folder: Path, name: str) -> Path | None:
    """Where a member goes; None for litter."""
    path = PurePosixPath(name.replace("\\", "/"))  # as some Windows programs write it
    if path.is_absolute() or ".." in path.parts:
        raise ValueError(f"{name} would lie outside its folder")
    return None if any(map(is_litter, path.parts)) else folder / _within_limits(path)


def _within_limits(path: PurePath) -> PurePath:
    if len(os.fsencode(path)) > PATH_LIMIT or len(path.parts) > DEPTH_LIMIT:
        raise LabError(f"It holds a path of over {PATH_LIMIT} bytes or {DEPTH_LIMIT} folders")
    return path
