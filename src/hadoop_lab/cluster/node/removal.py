"""Deletes a node: what the kit made in its HLAB_HOME, and nothing else."""

import contextlib
import shutil
from pathlib import Path

from hadoop_lab import output
from hadoop_lab.cluster.node import daemons
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError


def destroy(home: Home) -> None:
    outside = _outside_storage(home)
    daemons.stop_all(home)
    delete(home)
    if outside:
        output.progress(f"Left the HDFS folders that you chose: {', '.join(outside)}")


def delete(home: Home) -> None:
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


def _outside_storage(home: Home) -> list[str]:
    folders = map(Path, home.plan.all_storage if home.plan_file.exists() else ())
    return [str(path) for path in folders if path.exists() and not path.is_relative_to(home.root)]


def _remove(path: Path) -> None:
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    # YARN makes the folders that jobs shipped read-only.
    for folder in path.rglob("*/"):
        if not folder.is_symlink():
            folder.chmod(0o700)
    shutil.rmtree(path)
