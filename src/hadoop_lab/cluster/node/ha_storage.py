"""Moves HDFS's edit log onto the JournalNodes, and off them again, with Hadoop's own commands.

Until it has joined them, the first NameNode's folder is the whole name space, as in a plain
cluster, and all else may be made anew. Marks in the folders tell which is the case, so each step
can be killed and run again. A format of the JournalNodes takes their marks with it.
"""

import contextlib
import json
import os
import re
import shutil
from collections.abc import Callable, Collection
from pathlib import Path

import psutil

from hadoop_lab.cluster.base import programs, roles
from hadoop_lab.cluster.base.folders import text_of
from hadoop_lab.cluster.base.processes import cluster_pids
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import applications, daemons, health, storage, web
from hadoop_lab.cluster.plan import addresses, ha, seats
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NAME_DIRS, QUORUM, kind_of
from hadoop_lab.errors import LabError

MARK = "on-journalnodes"
EDITS_DIRS = "dfs.namenode.edits.dir"
JOURNALS = "/jmx?qry=Hadoop:service=JournalNode,name=JournalNodeInfo"
SECOND = ("namenode2", "zkfc2")


def require_no_other_name_space(home: Home) -> None:
    """Before a format: joining would put its empty name space in place of the other nodes'."""
    if not home.plan.members:
        return
    _await(home, "journalnode", lambda running: len(running) == len(seats.ALL))
    for name in home.plan.members.keys() - home.plan.daemons.keys():
        if kind_of(name) == "journalnode":
            (bean,) = web.get_json(home, name, JOURNALS)["beans"]
            if (
                json.loads(bean["JournalsStatus"]).get(ha.NAMESERVICE, {}).get("Formatted")
                == "true"
            ):
                raise storage.lost_first_image(home)


def join_first(home: Home, *, check: bool = False) -> list[str]:
    """Before the first NameNode starts. Returns a line about the change, if there is one."""
    has_joined = any(map(Path.exists, _marks(home, 1)))
    if has_joined and not home.plan.members and not check:
        raise LabError(
            "The newest changes to HDFS are on the JournalNodes, which these settings lack. "
            "Start as before, with hlab up --ha; hlab up --no-ha then fetches them"
        )
    if has_joined or not home.plan.members:
        return []
    if not check:
        _end_plain_cluster(home)
        _await(home, "journalnode", lambda running: len(running) == len(seats.ALL))
        _hdfs(home, "namenode", "-initializeSharedEdits")
        _mark(_marks(home, 1))
    return ["Moved HDFS's edit log to the JournalNodes"]


def prepare_election(home: Home) -> None:
    """Before the first failover controller starts. The last winner's address stays in ZooKeeper,
    and a controller that does not know that address would never let its NameNode be active."""
    candidates = " ".join(home.servers_of("fs.defaultFS"))
    if text_of(mark := home.storage / "zookeeper" / "candidates") != candidates:
        _await(home, "zookeeper", lambda running: any(it["role"] for it in running))
        _hdfs(home, "zkfc", "-formatZK")
        mark.write_text(candidates)


def second_must_join(home: Home, names: Collection[str]) -> bool:
    return SECOND[0] in names and not all(map(Path.exists, _marks(home, 2)))


def join_second(home: Home) -> None:
    """It copies the first one's image, and finds all later edits on the JournalNodes."""
    daemons.stop_in_order(home, SECOND)
    _await(home, "namenode", lambda running: any(it["role"] for it in running))
    _hdfs(home, SECOND[0], "-bootstrapStandby")
    _mark(_marks(home, 2))


def leave(home: Home) -> bool:
    """On the first master, while only JournalNodes run. Its NameNode saves all that they have."""
    if "namenode" not in home.plan.daemons or storage.format_once(home, check=True):
        return False
    if not any(map(Path.exists, marks := _marks(home, 1))):
        return False
    _await(home, "journalnode", lambda running: len(running) > len(seats.ALL) // 2)
    address = home.plan.members["namenode"]["address"]
    try:
        daemons.start(home, ["namenode"])
        _run(home, "haadmin", "-transitionToActive", "--forceactive", "--forcemanual", "nn1")
        _run(home, "dfsadmin", "-fs", f"hdfs://{address}", "-safemode", "enter")
        _run(home, "dfsadmin", "-fs", f"hdfs://{address}", "-saveNamespace")
    finally:
        daemons.stop_in_order(home, ["namenode"])
    _drop_saved_edits(home)
    os.sync()
    for mark in marks:
        mark.unlink(missing_ok=True)
    os.sync()
    return True


def forget(home: Home) -> bool:
    """On every node, after `leave`."""
    daemons.stop_all(home)
    names = [ha.name_of(kind, seat) for kind in ("journalnode", "zookeeper") for seat in seats.ALL]
    folders = [it for it in map(home.storage.joinpath, [SECOND[0], *names]) if it.exists()]
    for folder in folders:
        shutil.rmtree(going := home.storage / "forgotten", ignore_errors=True)
        folder.rename(going)  # whole or not at all
        going.unlink() if going.is_symlink() else shutil.rmtree(going)
    return bool(folders)


def _marks(home: Home, seat: int) -> list[Path]:
    """Beside the image, and with this seat's JournalNode, so that either may be replaced."""
    names = home.plan.storage[NAME_DIRS] if seat == 1 else [home.storage / SECOND[0]]
    return [Path(folder, "current", MARK) for folder in (*names, ha.journal_folder(home, seat))]


def _mark(marks: Collection[Path]) -> None:
    os.sync()
    for mark in marks:
        if mark.parent.is_dir():
            mark.touch()
    os.sync()


def _end_plain_cluster(home: Home) -> None:
    """Its jobs know one NameNode, and the new ResourceManagers do not know them."""
    if daemons.is_running(home, ["resourcemanager"]):
        applications.kill_all(home)
    planned = home.plan.daemons.items()
    daemons.stop_in_order(home, [name for name, it in planned if it.group != QUORUM])
    shutil.rmtree(home.yarn / "resourcemanager", ignore_errors=True)


def _drop_saved_edits(home: Home) -> None:
    """An active NameNode keeps its own copy of the edits. That may end in some that the
    JournalNodes refused, which a plain NameNode would replay."""
    names = home.plan.storage[NAME_DIRS]
    edits = addresses.folders(EDITS_DIRS, it) if (it := home.setting(EDITS_DIRS)) else names
    saved = max(_first_number(it) for name in names for it in Path(name).glob("current/fsimage_*"))
    for file in (it for folder in edits for it in Path(folder).glob("current/edits_*")):
        if _first_number(file) <= saved:
            file.unlink()


def _first_number(file: Path) -> int:
    return int(re.findall(r"\d+", file.name)[0])


def _await(home: Home, kind: str, is_enough: Callable[[list[dict[str, str]]], bool]) -> None:
    """`is_enough` judges those of that kind that are running, on any node."""

    def lacking() -> list[str]:
        states = health.daemon_states(home, [it for it in home.plan.members if kind_of(it) == kind])
        health.add_roles(home, states)
        if is_enough([it for it in states.values() if it["state"] == "running"]):
            return []
        return [f"The {name} is {it['role'] or it['state']}" for name, it in states.items()]

    if not wait_until(lambda: not lacking(), daemons.START_SECONDS, interval=0.2):
        raise LabError(*lacking(), f"HDFS cannot go on without them. See why: hlab logs {kind}")


def _hdfs(home: Home, name: str, option: str) -> None:
    """A daemon's own class, with an option that makes it do one thing and end."""
    for pid in cluster_pids(home.root):  # the same command, whose hlab was killed
        with contextlib.suppress(psutil.Error):
            if option in (process := psutil.Process(pid)).cmdline():
                process.kill()
                wait_until(lambda: pid not in cluster_pids(home.root), roles.ANSWER_SECONDS)  # noqa: B023
    daemon = home.plan.daemons[name]
    _run(home, daemon.kind, *daemon.arguments, option, "-force")


def _run(home: Home, *arguments: str) -> None:
    agreeing = ["sh", "-c", 'echo Y | "$@"', "sh"]  # --forcemanual asks
    programs.run(
        [*agreeing, home.hadoop / "bin" / "hdfs", *arguments],
        env=home.daemon_environment() | {"HLAB_RESIDENT": "0"},
        failure=f"hdfs {' '.join(arguments)} failed:",
    )
