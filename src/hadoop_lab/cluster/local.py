"""A cluster on this machine: up, down and destroy."""

import contextlib
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hadoop_lab import output
from hadoop_lab.cluster import facts
from hadoop_lab.cluster.config import hand_edits
from hadoop_lab.cluster.config.decide import Decision, decide
from hadoop_lab.cluster.config.settings import Settings
from hadoop_lab.cluster.home import Home
from hadoop_lab.cluster.install import steps
from hadoop_lab.cluster.install.cache import Cache
from hadoop_lab.cluster.node import layout, lifecycle, storage
from hadoop_lab.errors import LabError


def up(home: Home, typed: Mapping[str, Any], inventory: Path | None = None) -> None:
    """Return once the cluster is usable."""
    with contextlib.ExitStack() as held:
        if home.settings_file.exists():
            held.enter_context(lifecycle.exclusive(home.root))
        if not provision(home, typed, inventory):
            with lifecycle.exclusive(home.run):
                storage.format_once(home)
                if started := lifecycle.start(home, home.plan["daemons"]):
                    output.progress(f"Started {', '.join(started)}")
                lifecycle.settle(home)


def provision(home: Home, typed: Mapping[str, Any], inventory: Path | None) -> bool:
    """Run the playbook, unless nothing that it would write has changed. Tell whether it ran."""
    cache = Cache()
    if not inventory:  # only Ansible can read one, and it may name other folders
        found = facts.gather(home.root, cache.root)
        if _is_applied(decide(found, sys.executable, typed), found, home, cache):
            return False
    from hadoop_lab.cluster import playbook

    playbook.run(typed, inventory)
    return True


def down(home: Home) -> bool:
    """Stop the cluster, and tell whether it was running."""
    if not home.run.exists():
        return False
    with lifecycle.exclusive(home.root), lifecycle.exclusive(home.run):
        return lifecycle.stop_all(home)


def destroy(home: Home) -> None:
    """Delete what the kit made in HLAB_HOME, and nothing else."""
    outside = _outside_storage(home)
    with lifecycle.exclusive(home.root):
        lifecycle.stop_all(home)
        for path in home.owned:
            try:
                _remove(path)
            except OSError as fault:
                raise LabError(f"Could not delete {fault.filename}: {fault.strerror}") from None
    if kept := sorted(path.name for path in home.root.iterdir()):
        output.progress(f"Left in {home.root}, since hadoop-lab did not make it: {', '.join(kept)}")
    else:
        with contextlib.suppress(OSError):  # a mount point, or a parent that is not the user's
            home.root.rmdir()
    if outside:
        output.progress(f"Left the HDFS folders that you chose: {', '.join(outside)}")


def _is_applied(decision: Decision, found: Mapping[str, Any], home: Home, cache: Cache) -> bool:
    plan = decision.plan
    written = (home.supervisor_conf, home.conf / "hadoop-env.sh", home.conf / "log4j.properties")
    return (
        plan == found["last_plan"]
        and decision.settings == Settings.loads(found["saved_settings"], home)
        and not decision.notes
        and not hand_edits.edited_files(home)
        and all(path.exists() for path in (*written, *home.owned))
        and all(step.is_current(cache) for step in steps.STEPS.values())
        and not layout.link(home, check=True)
    )


def _outside_storage(home: Home) -> list[str]:
    storage_paths = home.plan["storage"].values() if home.plan_file.exists() else ()
    return [
        path
        for paths in storage_paths
        for path in paths
        if Path(path).exists() and not Path(path).is_relative_to(home.root)
    ]


def _remove(path: Path) -> None:
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    # YARN makes the folders that jobs shipped read-only.
    for folder in path.rglob("*/"):
        if not folder.is_symlink():
            folder.chmod(0o700)
    shutil.rmtree(path)
