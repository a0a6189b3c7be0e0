"""Ways to break a real cluster of two workers, and to tell whether it has been fixed."""

import hashlib
import os
import signal
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from hadoop_lab.cluster import applications, control, programs
from hadoop_lab.cluster.home import Home
from hadoop_lab.cluster.node import hdfs_command, health, lifecycle, replication, web
from hadoop_lab.cluster.node.supervisor import Supervisor
from hadoop_lab.cluster.node.waiting import wait_until
from hadoop_lab.errors import LabError

FILE = "precious.txt"
CONTENT = "".join(f"line {n} {hashlib.sha256(bytes(n)).hexdigest()}\n" for n in range(200)).encode()
HOG, PATIENT = "hog", "patient"
# So that the NameNode calls a silent DataNode dead after 12 s, not after ten minutes.
SETTINGS = {"dfs.heartbeat.interval": "1", "dfs.namenode.heartbeat.recheck-interval": "1000"}
NOTICE_SECONDS = 60


class Fault(NamedTuple):
    summary: str
    story: str
    apply: Callable[[Home], object]
    problem: Callable[[Home], str | None]  # what is still wrong
    undo: Callable[[Home], object]
    solution: str


def write_file(home: Home) -> None:
    web.webhdfs(home).write(FILE, CONTENT, overwrite=True)


def problem_with(home: Home, fault: Fault) -> str | None:
    """Whatever the fault, the cluster must be usable and the file whole."""
    if problems := health.examine(home).problems:
        return problems[0]
    client = web.webhdfs(home)
    if not client.status(FILE, strict=False):
        return f"{FILE} is gone"
    with client.read(FILE) as file:
        return fault.problem(home) if file.read() == CONTENT else f"{FILE} has changed"


def _wait(condition: Callable[[], object], what: str) -> None:
    if not wait_until(condition, NOTICE_SECONDS, interval=0.3):
        raise LabError(f"After {NOTICE_SECONDS} s, {what}. Try again: hlab drill start")


def _kill_datanode(home: Home) -> None:
    os.kill(Supervisor(home).processes()["datanode2"].pid, signal.SIGKILL)
    lifecycle.stop(home, ["datanode2"])  # or the supervisor would fix it
    _wait(lambda: len(health.examine(home).datanodes) == 1, "the NameNode had not noticed")


def _replicas(home: Home) -> list[Path]:
    path = f"/user/{home.plan['user']}/{FILE}"
    located = web.webhdfs_call(home, "GET", path, op="GET_BLOCK_LOCATIONS")["LocatedBlocks"]
    name = f"blk_{located['locatedBlocks'][0]['block']['blockId']}"
    return sorted(home.storage.glob(f"datanode*/current/*/current/finalized/*/*/{name}"))


def _corrupt_replica(home: Home) -> None:
    def is_noticed() -> bool:
        hdfs_command.run(home, "dfs", "-cat", FILE)  # a reader reports a bad copy, if it gets one
        return bool(replication.namesystem(home)["CorruptBlocks"])

    with _replicas(home)[-1].open("r+b") as replica:
        replica.write(b"bit rot")
    _wait(is_noticed, "no reader had met the bad copy")


def _bad_copies(home: Home) -> str | None:
    copies = [replica.read_bytes() == CONTENT for replica in _replicas(home)]
    if not all(copies):
        return f"A replica of {FILE} is still corrupt on disk"
    return f"{FILE} has one replica, and should have two" if len(copies) < 2 else None


def _submit(home: Home, name: str, *options: str) -> None:
    web.webhdfs(home).delete(f"{name}-output", recursive=True)
    programs.run(
        [
            *(home.hadoop / "bin" / "mapred", "streaming", f"-Dmapreduce.job.name={name}"),
            *("-Dmapreduce.task.timeout=0", "-Dmapreduce.job.maps=1", "-background", *options),
            *("-input", FILE, "-output", f"{name}-output"),
        ],
        env=hdfs_command.environment(home),
        failure=f"Could not submit the job {name}:",
    )


def _hold_the_queue(home: Home) -> None:
    _submit(home, HOG, "-mapper", "sleep 86400")
    _wait(lambda: applications.unfinished(home)[0]["state"] == "RUNNING", "no job had started")
    _submit(home, PATIENT, "-mapper", "cat", "-reducer", "wc -l")


def _patient_waits(home: Home) -> str | None:
    if web.webhdfs(home).status(f"{PATIENT}-output/_SUCCESS", strict=False):
        return None
    states = [app["state"] for app in applications.unfinished(home) if app["name"] == PATIENT]
    return f"The job {PATIENT} " + (f"is {states[0]}" if states else "ended without its output")


def _free_the_queue(home: Home) -> None:
    applications.kill_all(home, named=HOG)
    wait_until(lambda: not applications.unfinished(home), NOTICE_SECONDS, interval=0.3)


def _safe_mode(verb: str) -> Callable[[Home], object]:
    return lambda home: hdfs_command.run(home, "dfsadmin", "-safemode", verb)


FAULTS = {
    "dead-datanode": Fault(
        "A DataNode has died",
        f"{FILE} can still be read, but HDFS is uneasy about it. Find out why, and get it its two "
        "replicas back. Start with: hdfs fsck / and hdfs dfsadmin -report",
        _kill_datanode,
        _bad_copies,
        lambda home: control.up(home, {}),
        "hadoop-daemon.sh start datanode2",
    ),
    "corrupt-replica": Fault(
        "One copy of a block has rotted on disk",
        f"One of {FILE}'s two replicas is corrupt, and there is no third node to fix it on. Get "
        f"it two good ones. Start with: hdfs fsck / and hlab blocks {FILE}",
        _corrupt_replica,
        _bad_copies,
        write_file,
        f"hdfs dfs -cp {FILE} copy && hdfs dfs -rm {FILE} && hdfs dfs -mv copy {FILE}",
    ),
    "safe-mode": Fault(
        "HDFS takes no writes",
        "Files can be read, but nothing can be written. Find out why, and fix it. "
        "Start with: hdfs dfs -mkdir new",
        _safe_mode("enter"),
        lambda home: None,
        _safe_mode("leave"),
        "hdfs dfsadmin -safemode leave",
    ),
    "stuck-job": Fault(
        "A job stays in ACCEPTED",
        f"The job {PATIENT} was submitted and does not start. Get it to finish. "
        "Start with: yarn application -list, and yarn application -status ID",
        _hold_the_queue,
        _patient_waits,
        _free_the_queue,
        f"yarn application -kill $(yarn application -list | awk '$2 == \"{HOG}\" {{print $1}}')",
    ),
}
