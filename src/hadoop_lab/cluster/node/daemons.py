"""Starts and stops this node's daemons, in the order that they need."""

import contextlib
from collections.abc import Callable, Collection

from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import applications, health, logs, ports, stamps
from hadoop_lab.cluster.node.supervisor import Supervisor, SupervisorError
from hadoop_lab.cluster.plan.daemons import DAEMONS, HA_KINDS
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import kind_of
from hadoop_lab.errors import LabError

RESIDENT = "client"
HISTORY = "historyserver"
START_SECONDS = 120
GIVEN_UP = ("FATAL", "STOPPED")
# These need the NameNode, and the first sleeps for 10 s if it meets one that is still starting.
STARTED_SECOND = (HISTORY, "secondarynamenode")
# These use the others while they stop: to hand in logs, history and a checkpoint.
STOPPED_FIRST = ("nodemanager", *STARTED_SECOND)
STOPPED_LAST = ("journalnode", "zookeeper")


def is_late(name: str) -> bool:
    """The history server and the add-ons' daemons may need a writable HDFS, and so DataNodes."""
    return name == HISTORY or (kind_of(name) not in (*DAEMONS, *HA_KINDS) and name != RESIDENT)


def start(home: Home, names: Collection[str], *, check: bool = False) -> list[str]:
    """Start those daemons that are down, restart those whose settings changed, and name them."""
    supervisor = Supervisor(home)
    if not check:
        supervisor.follow_configuration()
    alive = {name for name, process in supervisor.processes().items() if process.is_alive}
    due = [name for name in names if name not in alive or stamps.is_stale(home, name)]
    if check or not due:
        return due
    supervisor.ensure_running()
    stop_in_order(home, due)
    needed = [port for name in due for port in home.plan.daemons[name].ports.values()]
    with ports.reserved(home.plan.address, needed):
        first = [name for name in due if name not in STARTED_SECOND and not is_late(name)]
        _launch(home, first)
        if second := [name for name in due if name not in first]:
            # Also for one that a killed command started a moment ago.
            _wait_for_ports(home, first, {"namenode"} & {*first, *alive})
            _launch(home, second)
        _wait_for_ports(home, due, [name for name in due if not is_late(name)])
    return due


def start_resident(home: Home) -> None:
    """Start the resident client, last and without waiting: commands work before it is ready."""
    supervisor = Supervisor(home)
    if not (home.has_resident and home.plan.is_controller):
        supervisor.stop([RESIDENT])
        return
    supervisor.ensure_running()  # a controller that is no node has nothing else to run
    if supervisor.processes()[RESIDENT].state in ("STOPPED", "FATAL"):
        supervisor.start(RESIDENT)


def is_running(home: Home, names: Collection[str]) -> bool:
    """Any of those daemons, or with none named, the supervisor."""
    processes = Supervisor(home).processes()
    return any(not names or (name in names and it.is_alive) for name, it in processes.items())


def stop(home: Home, names: Collection[str]) -> bool:
    """By default all. With the last, the supervisor goes too. Tells whether any was running."""
    if not names:
        return stop_all(home)
    supervisor = Supervisor(home)
    alive = {name for name, it in supervisor.processes().items() if it.is_alive} - {RESIDENT}
    if alive and alive.issubset(names):
        return stop_all(home)
    stop_in_order(home, names)
    return not alive.isdisjoint(names)


def stop_all(home: Home) -> bool:
    """Stop every process of the cluster, jobs included, and tell whether there was any."""
    supervisor = Supervisor(home)
    try:
        running = supervisor.processes()
    except SupervisorError:
        _kill_jobs(home)
        return supervisor.end_leftovers()
    if "resourcemanager" in map(kind_of, running):
        _kill_jobs(home)
    with contextlib.suppress(SupervisorError):
        stop_in_order(home, running)
    if running:
        supervisor.shut_down()
    return supervisor.end_leftovers() or bool(running)


def _kill_jobs(home: Home) -> None:
    """Or the next start would run them again."""
    with contextlib.suppress(LabError):  # with no plan, the ResourceManager cannot be found
        if home.plan.own("resourcemanager"):
            applications.kill_all(home)


def stop_in_order(home: Home, names: Collection[str]) -> None:
    supervisor = Supervisor(home)
    supervisor.stop(name for name in names if kind_of(name) in STOPPED_FIRST or is_late(name))
    if last := [name for name in names if kind_of(name) in STOPPED_LAST]:
        supervisor.stop({*names} - {*last})
    supervisor.stop(names)


def wait(home: Home, watched: Collection[str], problems: Callable[[], list[str]]) -> None:
    """Wait for `problems` to run out, but not for a daemon that has died."""
    supervisor = Supervisor(home)
    first = supervisor.processes()
    latest: list[str] = []

    def is_over() -> bool:
        nonlocal latest
        now = supervisor.processes()
        for name in watched:
            # One that has lost its quorum ends on purpose, and comes back as the standby.
            if name in home.plan.members and name in now and now[name].state not in GIVEN_UP:
                continue
            if name not in now or not now[name].is_alive or now[name].pid != first[name].pid:
                error = logs.last_error(home, name, since=stamps.log_start(home, name))
                supervisor.stop([name])  # or it would be tried again
                raise LabError(f"The {name} died:\n{error}\nIts whole log: hlab logs {name}")
        latest = problems()
        return not latest

    if not wait_until(is_over, START_SECONDS, interval=0.1):
        raise LabError(*latest, f"That is after {START_SECONDS} s. See the logs: hlab logs")


def _wait_for_ports(home: Home, watched: Collection[str], awaited: Collection[str]) -> None:
    def silent() -> list[str]:
        states = health.daemon_states(home, awaited)
        late = [name for name in awaited if states[name]["state"] != "running"]
        return [f"The {name} has not opened its ports" for name in late]

    wait(home, watched, silent)


def _launch(home: Home, names: Collection[str]) -> None:
    for name in names:
        stamps.write(home, name)
        Supervisor(home).start(name)
