"""What each node does: save; and for a restore, set-aside ID, put-back ID, discard, record WORKERS.

All of a storage folder's state is in its `current`, which is renamed rather than copied. The names
alone tell what was done, so each verb can be cut short and run again.
"""

import os
import shutil
import sys
from pathlib import Path

from hadoop_lab.cluster.node.replication import RECORD
from hadoop_lab.cluster.node.storage import SET_ASIDE
from hadoop_lab.cluster.plan import add_ons
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NAME_DIRS
from hadoop_lab.commands.add_ons import module
from hadoop_lab.errors import LabError
from hadoop_lab.snapshot.folders import SAVED

BEFORE_UPGRADE = ("previous", "previous.tmp")


def aside(path: Path, restore: str) -> tuple[Path, Path]:
    """Where a path waits during a restore, and the mark that it did not exist."""
    name = f"{SET_ASIDE}-{restore}" + f"-{path.name}" * (path.name in BEFORE_UPGRADE)
    return path.with_name(name), path.with_name(f"{name}.none")


def save(home: Home) -> None:
    """Have each add-on write out what it stores."""
    for add_on in (it for it in add_ons.known().values() if it.has_storage):
        current = home.storage / add_on.name / "current"
        if add_on.name in home.plan.add_ons:
            (current / SAVED).mkdir(0o700, parents=True, exist_ok=True)
            os.environ.update(home.environment())
            module(add_on.name).save(home)
        elif current.exists():
            sys.exit(f"It would lack {add_on.name}'s data. First: hlab up --with {add_on.name}")


def set_aside(home: Home, restore: str) -> None:
    for path in _state(home):
        waiting, mark = aside(path, restore)
        if not (waiting.exists() or mark.exists()):
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.rename(waiting) if path.exists() else mark.touch()


def put_back(home: Home, restore: str) -> None:
    for path in _state(home):
        waiting, mark = aside(path, restore)
        if waiting.exists() or mark.exists():
            _delete(path)
            waiting.rename(path) if waiting.exists() else mark.unlink()


def discard(home: Home) -> None:
    for path in _state(home):
        for waiting in path.parent.glob(f"{SET_ASIDE}*"):
            _delete(waiting)


def record(home: Home, workers: str) -> None:
    (home.storage / RECORD).write_text(f"{workers}\n")


def _state(home: Home) -> list[Path]:
    """With the folders of retired workers, which would not fit the restored NameNode."""
    planned = list(map(Path, home.plan.all_storage))
    retired = [it for folder in planned for it in folder.parent.glob(f"{folder.name}-[2-9]")]
    added = [home.storage / it.name for it in add_ons.known().values() if it.has_storage]
    folders = dict.fromkeys(planned + retired + added)
    upgraded = [*map(Path, home.plan.storage[NAME_DIRS]), *added]
    former = [it / name for it in upgraded for name in BEFORE_UPGRADE]
    return [*former, *(it / "current" for it in folders), home.storage / RECORD]


def _delete(path: Path) -> None:
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


if __name__ == "__main__":
    verb, *arguments = sys.argv[1:]
    try:
        globals()[verb.replace("-", "_")](Home(Path.cwd()), *arguments)
        os.sync()
    except (OSError, LabError) as fault:
        sys.exit(str(fault))
