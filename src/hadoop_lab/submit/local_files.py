"""Inputs and outputs on this machine, with the meaning that Hadoop gives to paths."""

import glob as globbing
import itertools
import os
import re
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from hadoop_lab.errors import LabError
from hadoop_lab.file_uris import SCHEME, plain
from hadoop_lab.submit.engine import File, Listing, Published

if TYPE_CHECKING:  # it needs fcntl, and hlab on Windows imports this module
    from hadoop_lab.submit.leftovers import RunFolder

_ORIGIN = os.getcwd()  # the driver moves to the job's folder


def to_path(name: str) -> Path:
    return Path(os.path.normpath(os.path.join(_ORIGIN, plain(name))))


def locate(name: str) -> tuple[str, bool]:
    path = to_path(name)
    return f"{SCHEME}{path}", os.path.lexists(path)


def _alternatives(pattern: str, holding: str = "") -> list[str]:
    """The patterns that braces stand for, or only those braces that hold some text."""
    found = (it for it in re.finditer(r"\{([^{}]*)\}", pattern) if holding in it[1])
    if not (braces := next(found, None)):
        return [pattern]
    before, after = pattern[: braces.start()], pattern[braces.end() :]
    parts = braces[1].split(",")
    return [full for part in parts for full in _alternatives(before + part + after, holding)]


def _matches(pattern: str) -> set[Path]:
    found = (
        globbing.glob(it, root_dir=_ORIGIN, include_hidden=True) for it in _alternatives(pattern)
    )
    return {to_path(f"{SCHEME}{name}") for names in found for name in names}


def _order_in_hdfs(path: Path) -> list[int]:
    """By signed bytes. It decides the task numbers of files of one size."""
    return memoryview(os.fsencode(path.name)).cast("b").tolist()


def find(pattern: str, glob: bool, block_size: int) -> Listing:
    if glob:
        # Hadoop takes braces around a slash as separate patterns, so a file can match twice.
        separate = _alternatives(plain(pattern).replace("[^", "[!"), "/")
        matches = sorted(match for each in separate for match in _matches(each))
    else:
        matches = [to_path(pattern)] if os.path.exists(to_path(pattern)) else []
    listing = Listing([f"{SCHEME}{match}" for match in matches], [], [])

    def walk(path: Path, named: bool) -> None:
        name = f"{SCHEME}{path}"
        if not named and path.name.startswith(("_", ".")):
            listing.hidden.append(name)
        elif path.is_dir():
            for child in sorted(path.iterdir(), key=_order_in_hdfs):
                walk(child, False)
        elif not path.is_file():
            raise LabError(f"{path} is not a regular file. Save its content to one first.")
        else:
            listing.files.append(File(name, name, path.stat().st_size, block_size))

    try:
        for match in matches:
            walk(match, not glob)
    except OSError as fault:
        raise LabError(f"Cannot read {fault.filename}: {fault.strerror}.") from None
    return listing


def make_scratch(output: str, run: "RunFolder") -> Path:
    """A folder beside the output, so that a rename can finish the job."""
    scratch = to_path(output).parent / run.scratch_name
    run.note_scratch("local", str(scratch))
    try:
        scratch.parent.mkdir(parents=True, exist_ok=True)
        scratch.mkdir(mode=0o700)
    except OSError as fault:
        raise LabError(f"Cannot write in {scratch.parent}: {fault.strerror}.") from None
    return scratch


def publish(finished: Path, output: str, overwrite: bool) -> Published:
    """`finished` is in a folder of the scratch folder, among any side files."""
    target = to_path(output)
    if not os.path.lexists(target):
        finished.rename(target)
    elif not overwrite:
        raise LabError(f"The output {target} appeared while the job ran. Choose another name.")
    else:
        scratch = finished.parents[1]
        _replace(finished, target, scratch.with_name(f"{scratch.name}-old"))
    published = Published([], [])
    _merge(finished.parent, target.parent, "", published)
    return published


def _replace(finished: Path, target: Path, old: Path) -> None:
    target.rename(old)
    try:
        finished.rename(target)
    except BaseException:
        old.rename(target)
        raise
    if old.is_symlink():
        old.unlink()
    else:
        shutil.rmtree(old)


def _merge(source: Path, folder: Path, prefix: str, published: Published) -> None:
    for path in sorted(source.iterdir()):
        target = folder / path.name
        if path.is_dir() and target.is_dir():
            _merge(path, target, f"{prefix}{path.name}/", published)
            continue
        if os.path.lexists(target):
            backups = (target.with_name(f"{target.name}.~{n}~") for n in itertools.count(1))
            backup = next(each for each in backups if not os.path.lexists(each))
            published.displaced.append(f"The old {target} is now {target.rename(backup)}")
        path.rename(target)
        published.side_files.append(prefix + path.name)
