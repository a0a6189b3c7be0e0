"""Starts and stops daemons, and waits until the cluster is usable."""

import contextlib
import time
from collections.abc import Callable, Collection
from pathlib import Path

from hadoop_lab.cluster import applications, room
from hadoop_lab.cluster.digests import fingerprint, sha256
from hadoop_lab.cluster.home import Home
from hadoop_lab.cluster.node import (
    guards,
    hdfs_command,
    hdfs_folders,
    health,
    leases,
    logs,
    ports,
    replication,
    web,
)
from hadoop_lab.cluster.node.supervisor import Supervisor, SupervisorError
from hadoop_lab.cluster.node.waiting import wait_until
from hadoop_lab.errors import LabError

RESIDENT = "client"
HISTORY = "historyserver"
START_SECONDS = 120
# With every DataNode in, safe mode or ill health that lasts this long will not end by itself.
STUCK_SECONDS = 15
FIRST_HEARTBEAT_SECONDS = 5
USERS_FILES = ("hadoop-env.sh", "yarn-env.sh", "mapred-env.sh", "log4j.properties")
# These need the NameNode, and the first sleeps for 10 s if it meets one that is still starting.
STARTED_SECOND = (HISTORY, "secondarynamenode")
# These use the others while they stop: to hand in logs, history and a checkpoint.
STOPPED_FIRST = ("nodemanager", *STARTED_SECOND)


def start(home: Home, names: Collection[str], *, check: bool = False) -> list[str]:
    """Start those daemons that are down, restart those whose settings changed, and name them."""
    supervisor = Supervisor(home)
    if not check:
        supervisor.follow_configuration()
    alive = {name for name, process in supervisor.processes().items() if process.is_alive}
    due = [name for name in names if name not in alive or _is_stale(home, name)]
    if check or not due:
        return due
    supervisor.ensure_running()
    _stop_in_order(supervisor, due)
    needed = [port for name in due for port in home.plan["daemons"][name]["ports"].values()]
    with ports.reserved(home.plan["address"], needed):
        first = [name for name in due if name not in STARTED_SECOND]
        _launch(home, first)
        if second := [name for name in due if name in STARTED_SECOND]:
            _wait_for_ports(home, first, {"namenode"}.intersection(first))
            _launch(home, second)
        # The history server may need a writable HDFS, and so DataNodes: settle() waits for it.
        _wait_for_ports(home, due, [name for name in due if name != HISTORY])
    return due


def settle(home: Home, only: Collection[str] = ()) -> bool:
    """Wait until the cluster, or some kinds of daemon, is usable. Tell whether HDFS was changed."""
    own = [name for name in home.plan["daemons"] if not only or health.kind_of(name) in only]
    has_hdfs = not only or "namenode" in only
    stuck_since = joined_at = None
    changed = False
    is_untried = is_client = has_hdfs and home.plan["is_controller"]

    def problems() -> list[str]:
        nonlocal stuck_since, joined_at, changed, is_untried
        seen = health.examine(home, round_trip=False, only=only)
        # A NodeManager joins as healthy, and says otherwise only in its first heartbeat.
        if unheard := _without_a_heartbeat(home, own, seen):
            joined_at = joined_at or time.monotonic()
            if time.monotonic() - joined_at < FIRST_HEARTBEAT_SECONDS:
                seen.problems += [f"The {name} has not reported its health" for name in unheard]
        if seen.space:  # the NameNode answers, so files can be deleted
            room.require(home)
        if any(health.LOW_ON_DISK in text for text in seen.problems) and "namenode" in own:
            hdfs_command.run(home, "dfsadmin", "-safemode", "leave")  # it returns if it must
        stuck = [it for it in seen.problems if health.SAFE_MODE in it or health.UNHEALTHY in it]
        if stuck and (len(seen.datanodes) >= home.plan["workers"] or not has_hdfs):
            stuck_since = stuck_since or time.monotonic()
            if time.monotonic() - stuck_since > STUCK_SECONDS:
                raise LabError(f"{stuck[0]}\nThe daemons keep running; hlab doctor has the remedy")
        # WebHDFS's first use is slow, so it overlaps the start of the history server.
        if not is_untried or any(HISTORY not in text for text in seen.problems):
            return seen.problems
        try:
            changed |= hdfs_folders.make(home)
        except web.ERRORS as fault:
            return [f"WebHDFS cannot make the users' folders: {fault}"]
        if text := health.round_trip_fault(home):
            return [text]
        is_untried = False
        return seen.problems

    _wait(home, own, problems)
    guards.prove(home, own)
    if has_hdfs and "namenode" in own and replication.follow(home, home.plan["workers"]):
        replication.wait_for_copies(home)
        changed = True
    if is_client:
        with contextlib.suppress(*web.ERRORS):
            changed |= leases.recover(home)
    start_resident(home)
    return changed


def _without_a_heartbeat(home: Home, names: Collection[str], seen: health.Health) -> list[str]:
    """Of this node's NodeManagers, those that have joined and sent no report since their start."""
    reported = {node["address"]: node["reported_ms"] for node in seen.nodemanagers}
    unheard = []
    for name in names:
        port = home.plan["daemons"][name]["ports"].get("yarn.nodemanager.address")
        last_ms = reported.get(f"{home.setting('yarn.nodemanager.hostname')}:{port}")
        stamp = _stamp_file(home, name)
        if last_ms is not None and stamp.exists() and last_ms < stamp.stat().st_mtime * 1000:
            unheard.append(name)
    return unheard


def start_resident(home: Home) -> None:
    """Start the resident client, last and without waiting: commands work before it is ready."""
    supervisor = Supervisor(home)
    if not (home.has_resident and home.plan["is_controller"]):
        supervisor.stop([RESIDENT])
        return
    supervisor.ensure_running()  # a controller that is no node has nothing else to run
    if supervisor.processes()[RESIDENT].state in ("STOPPED", "FATAL"):
        supervisor.start(RESIDENT)


def is_running(home: Home) -> bool:
    return bool(Supervisor(home).processes())


def stop(home: Home, names: Collection[str]) -> None:
    _stop_in_order(Supervisor(home), names)


def stop_all(home: Home) -> bool:
    """Stop every process of the cluster, jobs included, and tell whether there was any."""
    supervisor = Supervisor(home)
    try:
        running = supervisor.processes()
    except SupervisorError:
        _kill_jobs(home)
        return supervisor.end_leftovers()
    if "resourcemanager" in running:
        _kill_jobs(home)
    with contextlib.suppress(SupervisorError):
        _stop_in_order(supervisor, running)
    if running:
        supervisor.shut_down()
    return supervisor.end_leftovers() or bool(running)


def _kill_jobs(home: Home) -> None:
    """Or the next start would run them again."""
    with contextlib.suppress(LabError):  # with no plan, the ResourceManager cannot be found
        if "resourcemanager" in home.plan["daemons"]:
            applications.kill_all(home)


def _stop_in_order(supervisor: Supervisor, names: Collection[str]) -> None:
    supervisor.stop(name for name in names if health.kind_of(name) in STOPPED_FIRST)
    supervisor.stop(names)


def _wait(home: Home, watched: Collection[str], problems: Callable[[], list[str]]) -> None:
    """Wait for `problems` to run out, but not for a daemon that has died."""
    supervisor = Supervisor(home)
    first = supervisor.processes()
    latest: list[str] = []

    def is_over() -> bool:
        nonlocal latest
        now = supervisor.processes()
        for name in watched:
            if name not in now or not now[name].is_alive or now[name].pid != first[name].pid:
                error = logs.last_error(home, name, since=_log_start(home, name))
                supervisor.stop([name])  # or it would be tried again
                raise LabError(f"The {name} died:\n{error}\nIts whole log: hlab logs {name}")
        latest = problems()
        return not latest

    if not wait_until(is_over, START_SECONDS, interval=0.1):
        raise LabError(*latest, f"That is after {START_SECONDS} s. See the logs: hlab logs")


def _wait_for_ports(home: Home, watched: Collection[str], awaited: Collection[str]) -> None:
    def silent() -> list[str]:
        states = health.daemon_states(home)
        late = [name for name in awaited if states[name]["state"] != "running"]
        return [f"The {name} has not opened its ports" for name in late]

    _wait(home, watched, silent)


def _launch(home: Home, names: Collection[str]) -> None:
    for name in names:
        _stamp_file(home, name).write_text(f"{_stamp(home, name)} {logs.size(home, name)}")
        Supervisor(home).start(name)


def _stamp(home: Home, name: str) -> str:
    users_files = [sha256(file) for file in map(home.conf.joinpath, USERS_FILES) if file.exists()]
    return fingerprint(home.plan["daemons"][name]["fingerprint"], users_files)


def _stamp_file(home: Home, name: str) -> Path:
    """Holds what the daemon was last started with, and where its log then ended."""
    return home.run / f"{name}.started"


def _started_with(home: Home, name: str) -> tuple[str, str]:
    file = _stamp_file(home, name)
    stamp, _, log_size = (file.read_text(errors="replace") if file.exists() else "").partition(" ")
    return stamp, log_size if log_size.isdecimal() else ""


def _is_stale(home: Home, name: str) -> bool:
    return _started_with(home, name)[0] != _stamp(home, name)


def _log_start(home: Home, name: str) -> int:
    return int(_started_with(home, name)[1] or 0)
