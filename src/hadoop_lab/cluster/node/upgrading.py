"""Brings a node's storage to the release of its plan, by Hadoop's own upgrade and rollback.

Each step is chosen from what is on the disk, so all of it can be killed and run again.
"""

import os
import shutil
from pathlib import Path

from hadoop_lab.cluster.base import programs, versions
from hadoop_lab.cluster.base.cache import DEFAULT_RELEASE
from hadoop_lab.cluster.base.folders import text_of
from hadoop_lab.cluster.node import block_pools, daemons
from hadoop_lab.cluster.plan import add_ons, addresses, releases
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NAME_DIRS

EDITS_DIRS, CHECKPOINT_DIRS = "dfs.namenode.edits.dir", "dfs.namenode.checkpoint.dir"


def name_space(home: Home) -> versions.NameSpace:
    return versions.name_space(Path(home.plan.storage[NAME_DIRS][0]))


def prepare_node(home: Home) -> None:
    """No daemon of another release goes on running, and YARN forgets what that one left."""
    mark = home.yarn / "release"
    if (text_of(mark) or DEFAULT_RELEASE) != home.plan.release:
        if daemons.is_running(home, ()):
            daemons.stop_all(home)
        shutil.rmtree(home.yarn, ignore_errors=True)
        home.yarn.mkdir(exist_ok=True)
        mark.write_text(home.plan.release)
    block_pools.note(home)


def follow_release(home: Home, *, check: bool = False) -> list[str]:
    """Before the NameNode starts. Returns a line about the change, if there is one."""
    stored, wanted = name_space(home), home.plan.release
    if not stored["layout"] or (present := releases.of_layout(stored["layout"])) == wanted:
        if not (check or stored["former_layout"]):
            for folder in _add_ons_folders(home):
                _delete(folder / "previous")
        return []
    if not check:
        daemons.stop_all(home)  # also an upgrade whose hlab was killed
        for folder in map(Path, home.plan.storage[CHECKPOINT_DIRS]):
            _delete(folder / "current")  # a copy, which the SecondaryNameNode fetches again
        (_upgrade if wanted > present else _roll_back)(home)
        os.sync()
    return [f"{'Upgraded HDFS' if wanted > present else 'Rolled HDFS back'} to Hadoop {wanted}"]


def finish(home: Home) -> None:
    """Once every DataNode has joined."""
    Path(home.plan.storage[NAME_DIRS][0], versions.ROLLING_BACK).unlink(missing_ok=True)
    block_pools.note(home)


def _upgrade(home: Home) -> None:
    for folder in _add_ons_folders(home):
        _delete(folder / "previous")
        if (folder / "current").exists():
            shutil.copytree(folder / "current", folder / "previous")
    os.sync()
    _namenode(home, "-upgradeOnly", "HDFS could not be upgraded:")


def _roll_back(home: Home) -> None:
    Path(home.plan.storage[NAME_DIRS][0], versions.ROLLING_BACK).touch()
    for folder in _add_ons_folders(home):
        _delete(folder / "current")
        if (folder / "previous").exists():
            shutil.copytree(folder / "previous", folder / "current")
    os.sync()
    edits = addresses.folders(EDITS_DIRS, it) if (it := home.setting(EDITS_DIRS)) else []
    for folder in map(Path, (*home.plan.storage[NAME_DIRS], *edits)):
        # What a NameNode does at a start, but not at a rollback.
        for half_done, whole in (("previous.tmp", "previous"), ("removed.tmp", "current")):
            if (folder / half_done).exists() and not (folder / whole).exists():
                (folder / half_done).rename(folder / whole)
        _delete(folder / "removed.tmp")
    _namenode(home, "-rollback", "HDFS could not be rolled back:")


def _namenode(home: Home, option: str, failure: str) -> None:
    agreeing = ["sh", "-c", 'echo Y | "$@"', "sh"]  # a rollback asks, whatever its options
    programs.run(
        [*agreeing, home.hadoop / "bin" / "hdfs", "namenode", option],
        env=home.daemon_environment(),
        failure=failure,
    )


def _add_ons_folders(home: Home) -> list[Path]:
    """Their data describes files in HDFS, so it goes back with them."""
    return [home.storage / it.name for it in add_ons.known().values() if it.has_storage]


def _delete(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
