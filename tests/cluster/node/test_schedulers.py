"""Jobs finish under every scheduler, however many queues they are in."""

import contextlib
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import applications, web
from hadoop_lab.cluster.plan.schedulers import CAPACITY, CLASS, MASTERS_PERCENT
from hadoop_lab.diagnose.yarn import VCORES

pytestmark = pytest.mark.slow

PACKAGE = "org.apache.hadoop.yarn.server.resourcemanager.scheduler"
FAIR = {CLASS: f"{PACKAGE}.fair.FairScheduler"}
FIFO = {CLASS: f"{PACKAGE}.fifo.FifoScheduler"}
QUEUES = {
    f"{CAPACITY}root.queues": "default,a,b,c",
    **{f"{CAPACITY}root.{name}.capacity": "10" for name in "abc"},
    f"{CAPACITY}root.default.capacity": "70",
}


@contextlib.contextmanager
def settings(lab, properties):
    try:
        lab.hlab("up", *(f"-D{name}={value}" for name, value in properties.items()))
        yield
    finally:
        applications.kill_all(lab.home)
        lab.hlab("up", *(f"--unset={name}" for name in properties))


def submit(lab, queues):
    """One job in containers for each queue. Three masters would fill this cluster's memory."""
    folder = lab.new_folder()

    def one(queue):
        options = [f"-Dmapreduce.job.queuename={queue}", "-Dmapreduce.job.ubertask.enable=false"]
        options += ["-background", "-mapper", "cat", "-numReduceTasks", "0", "-input", "kept"]
        said = lab.run("mapred", "streaming", *options, "-output", f"{folder}/{queue}").stderr
        return re.search(r"application_\d+_\d+", said)[0]

    # With no worker, they all wait, and so compete for the first containers.
    lab.run("yarn-daemon.sh", "stop", "nodemanager")
    with ThreadPoolExecutor() as pool:
        submitted = list(pool.map(one, queues))
    lab.run("yarn-daemon.sh", "start", "nodemanager")
    return submitted


@pytest.mark.parametrize("properties", [FAIR, FIFO, QUEUES], ids=["fair", "fifo", "capacity"])
def test_jobs_in_queues_of_their_own_all_finish(own, properties):
    with settings(own, properties):
        submitted = submit(own, "abc")
        assert wait_until(lambda: not applications.unfinished(own.home), 400, interval=1)
        for application in submitted:
            report = web.get_json(own.home, "resourcemanager", f"/ws/v1/cluster/apps/{application}")
            assert report["app"]["finalStatus"] == "SUCCEEDED"


def queue_of(lab, name):
    said = lab.hlab("run", "--queue", name, "wc", "kept", f"{lab.new_folder()}/out", check=False)
    if said.returncode:
        return said.stderr
    application = re.search(r"application_\d+_\d+", said.stderr)[0]
    report = web.get_json(lab.home, "resourcemanager", f"/ws/v1/cluster/apps/{application}")
    return report["app"]["queue"]


def test_a_job_runs_in_the_queue_that_it_names_and_in_no_other(own):
    nested = {f"{CAPACITY}root.a.queues": "x", f"{CAPACITY}root.a.x.capacity": "100"}
    with settings(own, QUEUES | nested):
        assert [queue_of(own, name) for name in ("root.b", "a.x")] == ["b", "x"]
        assert "takes jobs. Choose one of: a.x\n" in queue_of(own, "a")
        assert "no queue 'B'. Choose one of: a.x, b, c, default" in queue_of(own, "B")
    with settings(own, FIFO):
        assert "can have no other" in queue_of(own, "b")
    with settings(own, FAIR):
        assert "edit $HADOOP_CONF_DIR/fair-scheduler.xml" in queue_of(own, "x")
        file = own.home.conf / "fair-scheduler.xml"
        file.write_text('<allocations><queue name="a"><queue name="x"/></queue></allocations>')
        own.run("yarn", "rmadmin", "-refreshQueues")
        assert [queue_of(own, name) for name in ("x", "default")] == ["root.a.x", "root.default"]
        file.unlink()


@pytest.mark.parametrize(
    ("properties", "queues", "cause"),
    [
        (FAIR | {VCORES: "1"}, "a", "application masters hold 1 of 1 vcores"),
        (FIFO | {MASTERS_PERCENT: "1"}, "abc", "a task needs 768 MB"),
        (QUEUES | {f"{CAPACITY}root.a.maximum-capacity": "30"}, "a", "maximum-capacity"),
    ],
    ids=["vcores", "memory", "queue"],
)
def test_doctor_names_a_deadlock_that_your_settings_make(own, properties, queues, cause):
    with settings(own, properties):
        submitted = submit(own, queues)
        assert wait_until(lambda: "deadlock" in own.findings(), 120, interval=2)
        finding = own.findings()["deadlock"]
        assert cause in finding and all(application in finding for application in submitted)
