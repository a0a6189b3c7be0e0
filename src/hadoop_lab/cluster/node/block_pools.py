"""Whether a DataNode must roll back. Hadoop would return to any earlier state that it finds.

Each data folder notes its cTime when it first meets a newer release. An upgrade changes the cTime.
"""

from pathlib import Path

from hadoop_lab.cluster.base import versions
from hadoop_lab.cluster.base.folders import text_of
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.releases import RELEASES

MARK = "ctime-before-upgrade"


def note(home: Home) -> None:
    for pool in _pools(home):
        mark = pool.with_name(MARK)
        if home.plan.release != min(RELEASES):
            if not text_of(mark):
                mark.write_text(_created(pool))
        elif text_of(mark) == _created(pool):
            mark.unlink()


def prepare_start(home: Home) -> list[str]:
    """Returns the DataNode's options. The supervisor may start it before hlab reaches this node."""
    if home.plan.release != min(RELEASES):
        note(home)
        return []
    changed = (text_of(it.with_name(MARK)) not in ("", _created(it)) for it in _pools(home))
    return ["-rollback"] * any(changed)


def _pools(home: Home) -> list[Path]:
    return [pool for it in home.plan.all_storage for pool in Path(it, "current").glob("BP-*")]


def _created(pool: Path) -> str:
    return str(versions.number(pool / "current", "cTime"))
