"""Ways to break a real cluster of two workers, and to tell whether it has been fixed."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple

from hadoop_lab.cluster import forms
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.forms.interface import Cluster
from hadoop_lab.cluster.node import applications, hdfs_command, health, replication, web
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import kind_of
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
    apply: Callable[[Cluster], object]
    problem: Callable[[Cluster], str | None]  # what is still wrong
    undo: Callable[[Cluster], object]
    solution: str  # with {datanode} for the one that dies
    needs_ha: bool = False

    def solution_for(self, cluster: Cluster) -> str:
        return self.solution.replace("{datanode}", _last_datanode(cluster))


def write_file(cluster: Cluster) -> None:
    web.webhdfs(cluster.home).write(FILE, CONTENT, overwrite=True)


@web.needing_answers()
def problem_with(cluster: Cluster, fault: Fault) -> str | None:
    """Whatever the fault, the cluster must be usable and the file whole."""
    seen = forms.examine(cluster.home)
    if problems := seen.problems + seen.warnings:
        return problems[0]
    client = web.webhdfs(cluster.home)
    if not client.status(FILE, strict=False):
        return f"{FILE} is gone"
    with client.read(FILE) as file:
        return fault.problem(cluster) if file.read() == CONTENT else f"{FILE} has changed"


def _wait(condition: Callable[[], object], what: str) -> None:
    if not wait_until(condition, NOTICE_SECONDS, interval=0.3):
        raise LabError(f"After {NOTICE_SECONDS} s, {what}. Try again: hlab drill start")


def _last_datanode(cluster: Cluster) -> str:
    return [name for name in cluster.daemons() if kind_of(name) == "datanode"][-1]


def _stop_datanode(cluster: Cluster) -> None:
    cluster.stop([_last_datanode(cluster)])
    _wait(lambda: len(health.examine(cluster.home).datanodes) == 1, "the NameNode had not noticed")


def _replicas(cluster: Cluster) -> list[tuple[str, str]]:
    """The node and the path of each."""
    path = f"/user/{cluster.home.plan.user}/{FILE}"
    located = web.webhdfs_call(cluster.home, "GET", path, op="GET_BLOCK_LOCATIONS")["LocatedBlocks"]
    name = f"blk_{located['locatedBlocks'][0]['block']['blockId']}"
    find = ["find", "hdfs", "-path", f"*/finalized/*/{name}"]
    return sorted(
        (node, file)
        for node in cluster.nodes()
        for file in cluster.run(node, find).decode().split()
    )


def _corrupt_replica(cluster: Cluster) -> None:
    def is_noticed() -> bool:
        hdfs_command.run(cluster.home, "dfs", "-cat", FILE)  # it reports a bad copy, if it gets one
        return bool(replication.namesystem(cluster.home)["CorruptBlocks"])

    node, file = _replicas(cluster)[-1]
    cluster.run(node, ["dd", "conv=notrunc", f"of={file}"], b"bit rot")
    _wait(is_noticed, "no reader had met the bad copy")


def _bad_copies(cluster: Cluster) -> str | None:
    copies = [cluster.run(node, ["cat", file]) == CONTENT for node, file in _replicas(cluster)]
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


def _hold_the_queue(cluster: Cluster) -> None:
    _submit(cluster.home, HOG, "-mapper", "sleep 86400")
    _wait(
        lambda: applications.unfinished(cluster.home)[0]["state"] == "RUNNING", "no job had started"
    )
    _submit(cluster.home, PATIENT, "-mapper", "cat", "-reducer", "wc -l")


def _patient_waits(cluster: Cluster) -> str | None:
    if web.webhdfs(cluster.home).status(f"{PATIENT}-output/_SUCCESS", strict=False):
        return None
    states = [
        app["state"] for app in applications.unfinished(cluster.home) if app["name"] == PATIENT
    ]
    return f"The job {PATIENT} " + (f"is {states[0]}" if states else "ended without its output")


def _free_the_queue(cluster: Cluster) -> None:
    applications.kill_all(cluster.home, named=HOG)
    wait_until(lambda: not applications.unfinished(cluster.home), NOTICE_SECONDS, interval=0.3)


def _safe_mode(verb: str) -> Callable[[Cluster], object]:
    return lambda cluster: hdfs_command.run(cluster.home, "dfsadmin", "-safemode", verb)


def _spoil_a_failover(cluster: Cluster) -> None:
    active = cluster.home.in_charge("namenode")
    (standby,) = cluster.home.pair("namenode").keys() - {active}
    cluster.stop([standby.replace("namenode", "zkfc")])
    cluster.stop([active])


FAULTS = {
    "dead-datanode": Fault(
        "A DataNode has died",
        f"{FILE} can still be read, but HDFS is uneasy about it. Find out why, and get it its two "
        "replicas back. Start with: hdfs fsck / and hdfs dfsadmin -report",
        _stop_datanode,
        _bad_copies,
        lambda cluster: cluster.up({}),
        "hadoop-daemon.sh start {datanode}",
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
        lambda cluster: None,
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
    "failover": Fault(
        "The active NameNode has died, and the standby does not take over",
        "This cluster has two NameNodes, and still HDFS does not answer. Find out what should have "
        "made the standby active. Get it active, and then a standby back. "
        "Start with: hdfs haadmin -getAllServiceState and hlab status",
        _spoil_a_failover,
        lambda cluster: None,
        lambda cluster: cluster.up({}),
        "hadoop-daemons.sh start zkfc && hadoop-daemons.sh start namenode",
        needs_ha=True,
    ),
    "lost-quorum": Fault(
        "Both NameNodes run, and neither stays active",
        "HDFS takes no writes, and its NameNodes keep ending themselves. Find out whose answer "
        "they wait for, and fix it. Start with: hlab logs nn1 -n 40, and the same for nn2",
        lambda cluster: cluster.stop(["journalnode2", "journalnode3"]),
        lambda cluster: None,
        lambda cluster: cluster.up({}),
        "hadoop-daemons.sh start journalnode && start-dfs.sh",
        needs_ha=True,
    ),
}
