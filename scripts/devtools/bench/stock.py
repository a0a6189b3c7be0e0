"""Stock Hadoop: the same jars and JDK with the tutorials' configuration, and none of the kit."""

import os
import secrets
import subprocess
from pathlib import Path

import hdfs

from devtools import release
from devtools.bench.contender import Command, Contender
from devtools.plain_hadoop import FAST_JVM, PlainHadoop
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import layout, web
from hadoop_lab.cluster.node.job_token import token_file
from hadoop_lab.errors import LabError

DAEMONS = {
    **dict.fromkeys(("namenode", "datanode", "secondarynamenode"), "hdfs"),
    **dict.fromkeys(("resourcemanager", "nodemanager"), "yarn"),
}
SCRIPTS = DAEMONS | {"historyserver": "mapred"}
TUTORIAL = {
    "fs.defaultFS": "hdfs://localhost:9000",
    "yarn.nodemanager.aux-services": "mapreduce_shuffle",
    "mapreduce.framework.name": "yarn",
    # Without these it does not run at all.
    "yarn.nodemanager.vmem-check-enabled": "false",
    "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage": "100",
    "yarn.scheduler.capacity.root.queues": "default",
    "yarn.scheduler.capacity.root.default.capacity": "100",
}
# The best that settings alone can do.
TUNING = {
    "dfs.client.block.write.locateFollowingBlock.initial.delay.ms": "10",
    "dfs.client.block.write.locateFollowingBlock.retries": "11",
    "dfs.namenode.safemode.extension": "0",
    "ipc.client.connect.retry.interval": "100",
    "ipc.client.connect.max.retries": "300",
    "yarn.client.application-client-protocol.poll-interval-ms": "20",
    "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": "50",
    "yarn.resourcemanager.connect.retry-interval.ms": "250",
    "yarn.scheduler.capacity.maximum-am-resource-percent": "0.8",
    "yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms": "50",
    "yarn.app.mapreduce.am.admin-command-opts": FAST_JVM,
    "mapred.child.java.opts": f"-Xmx200m {FAST_JVM}",
    "mapreduce.job.reduce.slowstart.completedmaps": "1.0",
    "mapreduce.client.progressmonitor.pollinterval": "50",
    "mapreduce.client.completion.pollinterval": "50",
    "mapreduce.job.ubertask.enable": "true",
}


def _further(root: Path, number: int) -> list[str]:
    """A further worker's own ports and folders."""
    addresses = [f"dfs.datanode.{part}address" for part in ("", "ipc.", "http.")]
    addresses += [f"yarn.nodemanager.{part}.address" for part in ("localizer", "webapp")]
    return [
        *(f"-D{name}=localhost:{20000 + 10 * number + n}" for n, name in enumerate(addresses)),
        f"-Dmapreduce.shuffle.port={13562 + number}",
        f"-Dhadoop.tmp.dir={root}/data-{number}",
        f"-Dyarn.nodemanager.log-dirs={root}/userlogs-{number}",
    ]


class Stock(Contender):
    def __init__(
        self, root: Path, *, tuned: bool = False, synced: bool = False, workers: int = 1
    ) -> None:
        self.workers = workers
        self.plain = PlainHadoop(root, FAST_JVM if tuned else "")
        super().__init__(root, self.plain.hadoop)
        self.daemons = [[name] for name in DAEMONS if not (tuned and name == "secondarynamenode")]
        for number in range(2, workers + 1):
            self.daemons += [
                [name, *_further(root, number)] for name in ("datanode", "nodemanager")
            ]
        self.running: list[subprocess.Popen[bytes]] = []
        layout.unpack_web_pages(
            self.plain.cache.jars, self.plain.share / "hdfs" / "webapps", self.plain.cache.release
        )
        folders = ",".join(sorted({f"{os.path.dirname(jar)}/*" for jar in self.plain.core_jars}))
        settings = TUTORIAL | {
            "hadoop.tmp.dir": str(root / "data"),
            "yarn.nodemanager.log-dirs": str(root / "userlogs"),
            "mapreduce.application.classpath": folders,
            "dfs.replication": str(workers),
            "dfs.datanode.synconclose": str(synced).lower(),
        }
        if tuned:
            (root / "job.token").write_bytes(token_file(secrets.token_bytes(20)))
            settings |= TUNING | {"mapreduce.job.credentials.binary": str(root / "job.token")}
        self.plain.configure(settings)
        self.run(["hdfs", "namenode", "-format"])

    def environment(self) -> dict[str, str]:
        return self.plain.environment()

    def start(self) -> None:
        with (self.root / "daemons.log").open("ab") as log:
            self.running = [
                subprocess.Popen(
                    [SCRIPTS[words[0]], *words], env=self.environment(), stdout=log, stderr=log
                )
                for words in self.daemons
            ]
        if not wait_until(self._is_usable, seconds=180, interval=0.25):
            raise LabError(f"Stock Hadoop did not start; see {self.root}/daemons.log")

    def stop(self) -> None:
        for daemon in self.running:
            daemon.terminate()
        for daemon in self.running:
            daemon.wait()

    def pids(self) -> list[int]:
        return [daemon.pid for daemon in self.running]

    def pydoop_command(self, job: Path, source: str, target: str, reducers: int) -> Command:
        files = {job, job.with_name("count.py")} if "count" in job.name else {job}
        uploads = [f"--upload-file-to-cache={file}" for file in files]
        return [
            "pydoop",
            "submit",
            f"--num-reducers={reducers}",
            *uploads,
            job.stem,
            source,
            target,
        ]

    def _is_usable(self) -> bool:
        try:
            metrics = web.session().get("http://localhost:8088/ws/v1/cluster/metrics", timeout=5)
            if metrics.json()["clusterMetrics"]["activeNodes"] < self.workers:
                return False
            client = hdfs.InsecureClient(
                f"http://localhost:{release.PORTS.namenode_page}", session=web.session()
            )
            client.write("/probe", b"probe", overwrite=True)
        except web.ERRORS:
            return False
        return True
