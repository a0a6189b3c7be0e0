"""What a container runs: it brings up the node of its role, and stops the daemons on SIGTERM."""

import os
import signal
import sys
import threading
import time

from hadoop_lab import output
from hadoop_lab.cluster.forms.docker import GATEWAY, IDLE, conf_files, plans, readiness
from hadoop_lab.cluster.forms.docker.provision import provision
from hadoop_lab.cluster.node import bring_up, daemons, replication, upgrading
from hadoop_lab.cluster.plan import upgrades
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

RETRY_SECONDS = 2


def main(role: str) -> None:
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit(0))
    try:
        if role != IDLE:
            _start(role)
        threading.Event().wait()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        daemons.stop_all(Home())


def _start(role: str) -> None:
    for name in (readiness.READY, readiness.FAULT):
        (Home().run / name).unlink(missing_ok=True)
    home = provision(role, plans.from_environment(os.environ), conf_files.read(Home()))
    if role == GATEWAY:
        _mark_ready(home, home.plan.page_ports)
        return
    own = home.plan.daemons
    former = replication.recorded_workers(home) or 0
    if "namenode" in own and former > home.plan.workers:
        raise LabError(
            f"HDFS has blocks on {former} workers, and HLAB_WORKERS is {home.plan.workers}. "
            "Raise it again. Only hlab up --docker --workers N moves blocks before it shrinks"
        )
    if "namenode" in own:
        is_confirmed = os.environ.get("HLAB_CONFIRM") == "yes"
        try:
            upgrades.require_possible(upgrading.name_space(home), None, home.plan, is_confirmed)
        except LabError as fault:
            question = upgrades.question_in(fault)
            raise LabError(
                f"{question} To go ahead, set HLAB_CONFIRM=yes" if question else fault
            ) from None
    bring_up.start(home)
    # A cluster that is not usable keeps running, so that it can be fixed.
    while not _is_usable(home):
        time.sleep(RETRY_SECONDS)
    _mark_ready(home, [port for daemon in own.values() for port in daemon.ports.values()])
    output.progress("The cluster is usable.")


def _is_usable(home: Home) -> bool:
    try:
        bring_up.await_usable(home)
    except LabError as fault:
        output.error(str(fault))
        (home.run / readiness.FAULT).write_text(str(fault), "utf-8")
        return False
    return True


def _mark_ready(home: Home, ports: list[int]) -> None:
    (home.run / readiness.READY).write_text(" ".join(map(str, ports)))


if __name__ == "__main__":
    try:
        main(" ".join(sys.argv[1:]))
    except LabError as error:
        output.error(str(error))
        sys.exit(error.exit_code)
