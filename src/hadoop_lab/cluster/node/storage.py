"""Formats HDFS: once, whole or not at all, and never beside existing data."""

import os
import shutil
from pathlib import Path

from hadoop_lab.cluster.base import programs, versions
from hadoop_lab.cluster.base.folders import RESTORE_CUT_SHORT, holds_data
from hadoop_lab.cluster.node.supervisor import Supervisor
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NAME_DIRS
from hadoop_lab.errors import LabError

SET_ASIDE = "before-restore"  # what a snapshot's restore calls the state that it replaces


def format_once(home: Home, *, check: bool = False) -> bool:
    """Format if HDFS has never been formatted, and tell whether it had not."""
    if home.restore_journal.exists():
        raise LabError(RESTORE_CUT_SHORT)
    names = [Path(path) for path in home.plan.storage[NAME_DIRS]]
    if any(map(_is_formatted, names)):
        return False
    if any(names[0].glob(f"{SET_ASIDE}*")):
        raise LabError(RESTORE_CUT_SHORT)
    if filled := [path for path in home.plan.all_storage if holds_data(Path(path))]:
        if "namenode2" in home.plan.members:
            raise lost_first_image(home)
        raise LabError(
            f"The NameNode's image is missing from {names[0]}, but there is HDFS data in "
            f"{', '.join(filled)}. Formatting would lose it, so nothing was changed. Put the "
            "NameNode's folder back, or delete everything and start again: hlab destroy"
        )
    if not check:
        _format(home, names)
    return True


def lost_first_image(home: Home) -> LabError:
    return LabError(
        f"The image of nn1 is missing from {home.plan.storage[NAME_DIRS][0]}. Formatting would "
        "lose every file, so nothing was changed. Put that folder back; or copy nn2's, "
        "hdfs/namenode2/current in its HLAB_HOME, into it while the cluster is down"
    )


def _is_formatted(folder: Path) -> bool:
    return bool(versions.name_space(folder)["layout"]) and any(
        image for it in ("current", "previous.tmp") for image in folder.glob(f"{it}/fsimage_*[0-9]")
    )


def _format(home: Home, names: list[Path]) -> None:
    # The NameNode fills any further name folder from the first when it starts.
    staged = names[0] / "formatting"
    try:
        # Hadoop would let every account read them, which shows if they are outside HLAB_HOME.
        for folder in map(Path, home.plan.all_storage):
            folder.mkdir(parents=True, exist_ok=True)
            folder.chmod(0o700)
    except OSError as fault:
        raise LabError(f"Cannot make HDFS's storage ({fault}). Choose a folder of yours") from None
    if not Supervisor(home).processes():
        Supervisor(home).end_leftovers()  # a format whose hlab was killed
    shutil.rmtree(staged, ignore_errors=True)
    folders = [f"-D{name}={staged.as_uri()}" for name in (NAME_DIRS, "dfs.namenode.edits.dir")]
    if home.plan.members:  # it joins the JournalNodes afterwards, as one with data does
        folders += [*home.plan.daemons["namenode"].arguments, "-Ddfs.namenode.shared.edits.dir="]
    programs.run(
        [home.hadoop / "bin" / "hdfs", "namenode", *folders, "-format", "-nonInteractive"],
        env=home.daemon_environment(),
        failure="HDFS could not be formatted:",
    )
    for file in (staged / "current").iterdir():
        with file.open("rb") as written:
            os.fsync(written.fileno())  # Hadoop does not sync its image
    (staged / "current").rename(names[0] / "current")
    shutil.rmtree(staged)
