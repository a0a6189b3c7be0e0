"""A built folder's list of checksums, written last: without it the folder is half made."""

import json
import shutil
from pathlib import Path

from hadoop_lab import output
from hadoop_lab.cluster.base.digests import sha256

SEAL = "sha256.json"


def seal(folder: Path) -> None:
    sums = {file.name: sha256(file) for file in folder.iterdir()}
    partial = folder / f"{SEAL}.part"
    partial.write_text(json.dumps(sums))
    partial.rename(folder / SEAL)


def is_intact(file: Path, expected: str) -> bool:
    return file.is_file() and sha256(file) == expected


def is_sealed(folder: Path) -> bool:
    return (folder / SEAL).exists() and not _damaged(folder)


def reopen(folder: Path) -> None:
    """Empty a folder that must be built again, naming what was wrong in it."""
    if (folder / SEAL).exists():
        for file in _damaged(folder):
            output.progress(f"{file} is corrupt or missing; building it again")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)


def discard_if_corrupt(file: Path, expected: str) -> None:
    if file.exists() and not is_intact(file, expected):
        output.progress(f"{file} is corrupt (its sha256 differs from the lock); fetching it again")
        file.unlink()


def _damaged(folder: Path) -> list[Path]:
    try:
        sums = json.loads((folder / SEAL).read_bytes())
    except ValueError:
        return [folder / SEAL]
    return [folder / name for name in sums if not is_intact(folder / name, sums[name])]
