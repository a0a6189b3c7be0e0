"""Faults in a node's HDFS folders. They are visible while the cluster is down."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from hadoop_lab.cluster.node import room, storage
from hadoop_lab.cluster.plan.node_plan import NAME_DIRS
from hadoop_lab.diagnose.evidence import Evidence, Finding
from hadoop_lab.errors import LabError


def _folders(evidence: Evidence) -> list[Path]:
    return list(map(Path, evidence.home.plan.all_storage)) if evidence.home.plan.daemons else []


def _cluster_id(folder: Path) -> str | None:
    file = folder / "current" / "VERSION"
    found = os.access(file, os.R_OK) and re.search(r"^clusterID=(.*)", file.read_text(), re.M)
    return found[1] if found else None


def closed_folders(evidence: Evidence) -> Iterator[Finding]:
    for folder in filter(os.path.exists, _folders(evidence)):
        status = folder.stat()
        if status.st_uid != os.geteuid() or status.st_mode & stat.S_IRWXU != stat.S_IRWXU:
            yield Finding(
                "storage-access",
                f"{folder} is not yours to write: its mode is {stat.filemode(status.st_mode)} and "
                f"its owner is account {status.st_uid}.",
                f'Take it back: sudo chown -R "$USER" {folder} && chmod 700 {folder}',
            )


def lost_image(evidence: Evidence) -> Iterator[Finding]:
    if "namenode" in evidence.home.plan.daemons and not any(closed_folders(evidence)):
        try:
            storage.format_once(evidence.home, check=True)
        except LabError as fault:
            yield Finding("no-image", str(fault))


def other_cluster_id(evidence: Evidence) -> Iterator[Finding]:
    names = Path(evidence.home.plan.storage[NAME_DIRS][0])
    own = _cluster_id(names)
    for folder in _folders(evidence):
        other = _cluster_id(folder)
        if own and other and own != other:
            yield Finding(
                "cluster-id",
                f"{folder} belongs to the HDFS {other}, but the NameNode's is {own}: it was "
                "formatted again, or one of the two folders came from elsewhere.",
                f"To keep those files, put the NameNode's former folder back at {names}. To give "
                f"them up, move {folder} away. Copying the ID across would delete their blocks",
            )


def full_disk(evidence: Evidence) -> Iterator[Finding]:
    if fault := room.fault(evidence.home):
        yield Finding("disk-full", fault)


RULES = (closed_folders, lost_image, other_cluster_id, full_disk)
