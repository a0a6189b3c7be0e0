"""The kit's application master and its waiting JVM, against Hadoop's own master and containers."""

import contextlib
import os
import re
import signal
import subprocess
from pathlib import Path

import psutil
import pytest
import requests

from hadoop_lab.cluster.base.processes import cluster_pids
from hadoop_lab.cluster.base.waiting import wait_until

LINES = {"a": [f"line {n}" for n in range(300)], "b": ["last"]}
STOCK = ["yarn.app.mapreduce.am.env=HLAB_MASTER=stock", "mapreduce.job.ubertask.enable=false"]
STOCK += [f"mapreduce.{kind}.env=HLAB_MASTER=stock" for kind in ("map", "reduce")]
COLD = "yarn.app.mapreduce.am.env=HLAB_MASTER=cold"
IN_CONTAINERS = "mapreduce.job.ubertask.enable=false"
# Three reducers, whose shuffle goes through the disk.
SPREAD = ["mapreduce.job.reduces=3", "mapreduce.reduce.shuffle.memory.limit.percent=0.000001"]


class Probe:
    """Runs probe/Probe.java."""

    def __init__(self, lab, build):
        self.lab, self.build, self.input = lab, build, lab.new_folder()
        class_path = lab.run("hadoop", "classpath").stdout.strip()
        source = Path(__file__).with_name("probe") / "Probe.java"
        lab.run("javac", "-J-XX:TieredStopAtLevel=1", "-cp", class_path, "-d", build, source)
        lab.run("jar", "cf", "probe.jar", *(it.name for it in build.glob("*.class")), cwd=build)
        (build / "shipped.txt").write_text("cargo")
        for name, lines in LINES.items():
            lab.hdfs.write(f"{self.input}/{name}", "\n".join(lines))

    def command(self, *settings):
        assert wait_until(self.waiting_jvms, seconds=60)
        self.output = f"{self.lab.new_folder()}/out"
        options = ["-files", f"{self.build}/shipped.txt", *(f"-D{it}" for it in settings)]
        jar = f"{self.build}/probe.jar"
        return ["hadoop", "jar", jar, "Probe", *options, self.input, self.output]

    def run(self, *settings, check=True):
        self.said = self.lab.run(*self.command(*settings), check=check).stderr
        self.application = re.search(r"application_\d+_\d+", self.said)[0]

    def start_and_hold(self, gate, *settings):
        """A job whose first map waits until the gate file is deleted."""
        command = self.command(f"probe.gate={gate}", *settings)
        client = subprocess.Popen(command, env=self.lab.env, stderr=subprocess.DEVNULL)
        assert wait_until(lambda: gate.exists() and gate.read_text(), seconds=120)
        pid, container = gate.read_text().split()
        self.application = "application" + re.search(r"_\d{13}_\d+", container)[0]
        return client, int(pid)

    def waiting_jvms(self):
        found = []
        for pid in cluster_pids(self.lab.root):
            with contextlib.suppress(OSError):  # it has just ended
                if "/waiting-jvms/" in os.readlink(f"/proc/{pid}/cwd"):
                    found.append(pid)
        return found

    @property
    def jvms(self):
        """The pid of each of the job's containers that ran in a waiting JVM."""
        pattern = self.application[11:] + r"_\S+ runs in the waiting JVM (\d+)"
        log = (self.lab.home.logs / "nodemanager.log").read_text()
        return list(map(int, re.findall(pattern, log)))

    @property
    def was_warm(self):
        log = (self.lab.home.logs / "nodemanager.log").read_text()
        return f"{self.application[11:]}_01_000001 runs in the waiting JVM" in log

    def logs(self):
        command = ["yarn", "logs", "-applicationId", self.application]
        return self.lab.run(*command, check=False).stdout

    @property
    def parts(self):
        return self.lab.read_parts(self.output)

    def counter(self, name):
        return int(re.search(rf"\t{name}=(\d+)", self.said)[1])

    def page(self, daemon, path):
        return requests.get(self.lab.home.url(daemon) + path, timeout=60)

    def report(self):
        return self.page("resourcemanager", f"/ws/v1/cluster/apps/{self.application}").json()["app"]

    def history(self):
        job = self.application.replace("application", "job")
        return self.page("historyserver", f"/ws/v1/history/mapreduce/jobs/{job}").json()["job"]


@pytest.fixture(scope="module")
def probe(lab, tmp_path_factory):
    return Probe(lab, tmp_path_factory.mktemp("probe"))


def expected(**changed):
    seen = {"tasks seen": "1", "variable": "null", "property": "null", "shipped": "[cargo]"}
    truths = ["child inherits", "io folder", "nio folder", "io tmp", "nio tmp", "folder is clean"]
    seen |= dict.fromkeys([*truths, "on class path"], "true") | changed
    notes = [f"{name}\t{value}" for name, value in seen.items()] * len(LINES)
    return sorted(notes + [f"{line}\tread" for lines in LINES.values() for line in lines])


def lines_of(parts):
    return sorted(b"".join(parts).decode().splitlines())


def test_uber_tasks_in_the_waiting_jvm_see_what_containers_see(probe):
    def result():
        names = ("HDFS: Number of bytes read", "HDFS: Number of bytes written", "Spilled Records")
        return probe.parts, [probe.counter(name) for name in names]

    probe.run(*SPREAD, *STOCK)
    plain = result()
    assert not probe.was_warm
    probe.run(*SPREAD)
    assert probe.was_warm
    assert "uber mode : true" in probe.said
    assert result() == plain
    assert lines_of(probe.parts) == expected()
    assert probe.counter("HDFS: Number of bytes written") == sum(map(len, probe.parts))

    assert wait_until(lambda: "printed by a task" in probe.logs(), seconds=60)
    assert "Created MRAppMaster" in probe.logs()
    assert probe.history()["state"] == "SUCCEEDED"
    assert "/jobhistory/" in probe.page("resourcemanager", f"/proxy/{probe.application}/").url


def test_a_failed_map_ends_the_job_with_history_and_no_reducer(probe):
    probe.run("probe.failures=9", check=False)
    assert "told to fail" in probe.said
    assert "NUM_UBER_SUBREDUCES" not in probe.said
    assert probe.history()["state"] == "FAILED"
    assert probe.report()["finalStatus"] == "FAILED"
    assert "_01_000001" in probe.report()["amContainerLogs"]
    log = (probe.lab.home.logs / "nodemanager.log").read_text()
    assert "Job Fail Wait Timeout Monitor" not in log  # which would cost the next job its JVM


def test_pages_work_during_the_job_and_yarn_can_kill_the_waiting_jvm(probe, tmp_path):
    client, pid = probe.start_and_hold(tmp_path / "gate")
    with client:
        try:
            assert probe.was_warm
            for _ in ("first visitor", "next visitor"):
                page = probe.page("resourcemanager", f"/proxy/{probe.application}/")
                assert probe.application.replace("application", "job") in page.text
            listeners = [it for it in psutil.Process(pid).net_connections() if not it.raddr]
            assert [it.laddr.ip for it in listeners] == ["127.0.0.1"] * 2
        finally:
            probe.lab.run("yarn", "application", "-kill", probe.application)
    assert wait_until(lambda: not psutil.pid_exists(pid), seconds=60)


def test_a_job_that_does_not_fit_the_waiting_jvm_starts_normally(probe):
    probe.run("mapreduce.job.user.classpath.first=true")
    assert not probe.was_warm
    assert lines_of(probe.parts) == expected()


@pytest.mark.slow
@pytest.mark.parametrize("settings", [[], [IN_CONTAINERS]], ids=["master", "task"])
def test_yarn_holds_a_waiting_jvm_to_its_container(probe, settings):
    once = ["mapreduce.am.max-attempts=1", "mapreduce.map.maxattempts=1"]
    probe.run("probe.megabytes=1100", *settings, *once, check=False)
    assert len(probe.jvms) > len(settings)
    assert probe.report()["finalStatus"] == "FAILED"
    killed = probe.application[11:] + r"\S+ is running beyond physical memory limits"
    assert re.search(killed, (probe.lab.home.logs / "nodemanager.log").read_text())


@pytest.mark.slow
def test_a_killed_master_is_run_again(probe, tmp_path):
    gate = tmp_path / "gate"
    client, pid = probe.start_and_hold(gate)
    os.kill(pid, signal.SIGKILL)
    assert wait_until(
        lambda: gate.unlink(missing_ok=True) or client.poll() is not None, seconds=200
    )
    assert client.returncode == 0
    assert lines_of(probe.parts) == expected()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "changed", "is_warm"),
    [
        (COLD, {}, False),
        ("probe.failures=1", {}, True),
        ("mapreduce.map.env=PROBE=set", {"variable": "set"}, True),
        ("yarn.app.mapreduce.am.env=PROBE=master", {}, True),
        ("mapreduce.map.java.opts=-Xmx300m -Dprobe=set", {"property": "set"}, True),
        ("yarn.app.mapreduce.am.command-opts=-Xmx300m", {}, False),
    ],
)
def test_settings_take_effect(probe, setting, changed, is_warm):
    probe.run(setting)
    assert lines_of(probe.parts) == expected(**changed)
    assert probe.was_warm == is_warm


def test_jvms_serve_job_after_job_and_none_sees_anything_of_another(probe):
    def run(cargo):
        (probe.build / "shipped.txt").write_text(cargo)
        probe.run(IN_CONTAINERS, *SPREAD)
        assert lines_of(probe.parts) == expected(shipped=f"[{cargo}]")
        assert probe.counter("HDFS: Number of bytes written") == sum(map(len, probe.parts))
        wait_until(lambda: probe.logs().count("printed by a task") == 2, seconds=60)
        assert probe.logs().count("printed by a task") == 2, probe.logs()
        assert set(re.findall(r"attempt(_\d+_\d+)_", probe.logs())) == {probe.application[11:]}
        return probe.jvms

    try:
        first, second = run("first"), run("cargo")
    finally:
        (probe.build / "shipped.txt").write_text("cargo")  # as the other tests expect it
    assert len(first) == len(second) == 6
    assert first[0] == second[0]
    assert set(first[1:]) & set(second[1:])


def test_a_task_in_a_waiting_jvm_is_killed_and_tried_again_in_a_new_one(probe, tmp_path):
    gate = tmp_path / "gate"
    client, pid = probe.start_and_hold(gate, IN_CONTAINERS)
    with client:
        assert pid in probe.jvms[1:]
        for number in "01":
            attempt = f"attempt{probe.application[11:]}_m_00000{number}_0"
            probe.lab.run("mapred", "job", "-kill-task", attempt)
        assert wait_until(lambda: not psutil.pid_exists(pid), seconds=60)
        assert wait_until(lambda: gate.unlink(True) or client.poll() is not None, seconds=200)
    assert client.returncode == 0
    assert lines_of(probe.parts) == expected()
    assert len(probe.jvms) <= 4  # the master, the first attempts and the reducer
