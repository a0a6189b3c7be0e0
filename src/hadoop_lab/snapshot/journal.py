"""Keeps the state before a restore, so that it can return even after a kill."""

import json
import os
import secrets
from pathlib import Path
from typing import Any

from hadoop_lab import output
from hadoop_lab.cluster import forms
from hadoop_lab.cluster.base.locking import lock_home
from hadoop_lab.cluster.forms.interface import PYTHON, Cluster
from hadoop_lab.cluster.node.storage import SET_ASIDE
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.snapshot import on_node


def begin(cluster: Cluster) -> None:
    settings = cluster.home.settings_file
    entries = {"id": secrets.token_hex(4), "files": {str(settings): settings.read_text("utf-8")}}
    _write(cluster.home, entries)


def set_aside(cluster: Cluster) -> None:
    on_nodes(cluster, "set-aside", _read(cluster.home)["id"])


def close(cluster: Cluster) -> None:
    """From here on, the present state is the one that counts."""
    cluster.home.restore_journal.unlink()
    on_nodes(cluster, "discard")


def undo(cluster: Cluster) -> None:
    """The nodes may differ between the two settings, so those of each put their state back."""
    entries = _read(cluster.home)
    cluster.configure()
    cluster.stop()
    on_nodes(cluster, "put-back", entries["id"])
    for name, text in entries["files"].items():
        Path(name).write_text(text, "utf-8")
    cluster.configure()
    on_nodes(cluster, "put-back", entries["id"])
    close(cluster)


def undo_if_cut_short(home: Home) -> None:
    with lock_home(home.root):
        if home.restore_journal.exists():
            output.progress("A snapshot's restore was cut short; returning to the state before it")
            undo(forms.cluster_in(home))


def on_nodes(cluster: Cluster, *words: str) -> None:
    cluster.each(lambda node: cluster.run(node, [*PYTHON, on_node.__name__, *words]))


def _read(home: Home) -> dict[str, Any]:
    entries: dict[str, Any] = json.loads(home.restore_journal.read_bytes())
    # HLAB_HOME format 1 listed the folders here, and its restores had no id.
    for folder, had_data in entries.get("had_data", {}).items():
        waiting, mark = on_node.aside(Path(folder, "current"), entries.setdefault("id", "1"))
        if Path(folder, SET_ASIDE).exists():
            Path(folder, SET_ASIDE).rename(waiting)
        elif not had_data and os.path.isdir(folder):
            mark.touch()
    return {"id": "1"} | entries


def _write(home: Home, entries: object) -> None:
    with (partial := home.tmp / home.restore_journal.name).open("w") as file:
        json.dump(entries, file)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(home.restore_journal)
