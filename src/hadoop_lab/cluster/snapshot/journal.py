"""Keeps the state before a restore, so that it can return even after a kill.

All of a storage folder's state is in its `current`, which is renamed rather than copied.
"""

import json
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from hadoop_lab.cluster.home import Home
from hadoop_lab.cluster.node import replication

ASIDE = "before-restore"


def begin(home: Home) -> None:
    files = (home.settings_file, home.storage / replication.RECORD)
    texts = {str(file): file.read_text("utf-8") for file in files if file.exists()}
    _write(home, {"files": texts, "had_data": {}})


def set_aside(home: Home, folders: Iterable[Path]) -> None:
    had_data = {folder: (folder / "current").exists() for folder in folders}
    for folder in had_data:
        shutil.rmtree(folder / ASIDE, ignore_errors=True)  # left by a restore that succeeded
    _write(home, _read(home) | {"had_data": {str(it): had for it, had in had_data.items()}})
    for folder in filter(had_data.get, had_data):
        (folder / "current").rename(folder / ASIDE)


def put_back(home: Home) -> None:
    """Can itself be cut short and run again."""
    entries = _read(home)
    for name, had_data in entries["had_data"].items():
        current, aside = Path(name, "current"), Path(name, ASIDE)
        if aside.exists() or not had_data:
            shutil.rmtree(current, ignore_errors=True)
        if aside.exists():
            aside.rename(current)
    for name, text in entries["files"].items():
        Path(name).write_text(str(text), "utf-8")


def close(home: Home) -> None:
    """From here on, the present state is the one that counts."""
    folders = _read(home)["had_data"]
    os.sync()
    home.restore_journal.unlink()
    for name in folders:
        shutil.rmtree(Path(name, ASIDE), ignore_errors=True)


def _read(home: Home) -> dict[str, dict[str, object]]:
    return dict(json.loads(home.restore_journal.read_bytes()))


def _write(home: Home, entries: object) -> None:
    with (partial := home.tmp / home.restore_journal.name).open("w") as file:
        json.dump(entries, file)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(home.restore_journal)
