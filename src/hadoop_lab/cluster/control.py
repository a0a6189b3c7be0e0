"""Up, down and destroy for a cluster of any form, one command at a time."""

import contextlib
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol

from hadoop_lab.cluster import playbook
from hadoop_lab.cluster.config.settings import Settings
from hadoop_lab.cluster.home import Home
from hadoop_lab.cluster.locking import exclusive


class Form(Protocol):
    def up(self, home: Home, typed: Mapping[str, Any], inventory: Path | None) -> None:
        """Return once the cluster is usable."""

    def down(self, home: Home) -> bool:
        """Stop the cluster, and tell whether it may have been running."""

    def destroy(self, home: Home) -> None: ...


def up(home: Home, typed: Mapping[str, Any], inventory: Path | None = None) -> None:
    with turn(home):
        _form(home, bool(typed.get("docker"))).up(home, typed, inventory)


def down(home: Home) -> bool:
    if not home.root.is_dir():
        return False
    with turn(home):
        return home.run.exists() and _form(home).down(home)


def destroy(home: Home) -> None:
    with turn(home):
        if home.settings_file.exists():
            _form(home).destroy(home)


@contextlib.contextmanager
def turn(home: Home) -> Iterator[None]:
    """Hold HLAB_HOME, also before it exists. A folder made only for that goes again."""
    playbook.refuse_in_a_container()
    made = [folder for folder in (home.root, *home.root.parents) if not os.path.exists(folder)]
    with contextlib.ExitStack() as held:
        # A folder that cannot be made is among the faults that the checks list.
        with contextlib.suppress(OSError):
            while True:
                home.root.mkdir(0o700, parents=True, exist_ok=True)
                before = home.root.stat().st_ino
                held.enter_context(exclusive(home.root))
                if home.root.exists() and home.root.stat().st_ino == before:
                    break
                held.close()  # the command before has destroyed it
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                for folder in made:
                    folder.rmdir()


def _form(home: Home, wants_docker: bool = False) -> Form:
    if wants_docker or Settings.load(home).docker or sys.platform != "linux":
        from hadoop_lab.cluster.docker import cluster

        return cluster
    from hadoop_lab.cluster import local

    return local
