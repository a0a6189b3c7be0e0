"""The numbers are those of docs/troubleshooting.md."""

import contextlib
import json
import re
import shutil
import socket
import subprocess
import sys

import psutil
import pytest

from devtools import release
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.diagnose.yarn import DISK_LIMIT
from tests.support import Lab


@contextlib.contextmanager
def edited(file, change):
    before = file.read_text()
    file.write_text(change(before))
    try:
        yield
    finally:
        file.write_text(before)


@contextlib.contextmanager
def moved_away(*paths):
    for path in paths:
        path.rename(path.with_name(f"aside-{path.name}"))
    try:
        yield
    finally:
        for path in paths:
            shutil.rmtree(path, ignore_errors=True)
            path.with_name(f"aside-{path.name}").rename(path)


def test_a_healthy_cluster_gets_no_finding(own):
    assert own.hlab("doctor").stdout == "No fault found.\n"


def test_no_cluster(tmp_path):
    assert "hlab up" in Lab(tmp_path / "none").findings()["no-cluster"]


def test_a_paused_daemon(own):
    (namenode := psutil.Process(own.daemon_pid("namenode"))).suspend()
    try:
        assert list(own.findings()) == ["silent"]
    finally:
        namenode.resume()


def test_4_safe_mode_by_hand(own):
    own.run("hdfs", "dfsadmin", "-safemode", "enter")
    assert "-safemode leave" in own.findings()["safe-mode"]
    assert "safe mode" in own.hlab("run", "wordcount", "kept", "never", check=False).stderr
    assert own.findings("--fix") == {}


def test_6_more_replicas_than_datanodes(own):
    own.dfs("-D", "dfs.replication=3", "-put", "-", "thrice", input="one\n")
    own.dfs("-appendToFile", "-", "thrice", input="two\n")
    assert own.dfs("-cat", "thrice").stdout == "one\ntwo\n"
    assert wait_until(lambda: "-setrep 1" in own.findings().get("under-replicated", ""), 10)
    own.dfs("-setrep", "1", "thrice")
    assert wait_until(lambda: own.findings() == {}, 10)


def test_8_none_running_is_not_all_excluded(own):
    with edited(own.home.conf / "dfs.exclude", lambda text: f"{text}127.0.0.1\n"):
        own.run("hdfs", "dfsadmin", "-refreshNodes")
        assert "decommissioned" in own.findings()["excluded"]
    own.run("hdfs", "dfsadmin", "-refreshNodes")
    own.run("hadoop-daemon.sh", "stop", "datanode")
    findings = own.findings()
    assert "datanode is stopped" in findings["daemon"] and "excluded" not in findings
    own.hlab("up")


@pytest.mark.slow
def test_9_and_14_no_history_server_and_no_nodemanager(own):
    own.run("mr-jobhistory-daemon.sh", "stop", "historyserver")
    own.run("yarn-daemon.sh", "stop", "nodemanager")
    assert "log links are dead" in own.findings()["daemon"]
    command = [sys.executable, "-m", "hadoop_lab", "run", "wordcount", "kept", "waited"]
    with subprocess.Popen(command, env=own.env, stderr=subprocess.PIPE, text=True) as job:
        assert any("because no NodeManager is running" in line for line in job.stderr)
        assert "no NodeManager" in own.findings()["accepted"]
        own.hlab("doctor", "--fix", check=False)
        job.communicate()
    assert own.read_parts("waited") == [b"kept\t1\n"]


def test_17_memory_that_does_not_fit(own):
    refused = own.hlab("up", "-D", "yarn.nodemanager.resource.memory-mb=512", check=False)
    assert "would wait for ever" in refused.stderr


def test_18_jobs_that_would_run_in_the_client(own, tmp_path):
    with moved_away(own.home.conf / "mapred-site.xml"):
        assert "job_local" in own.findings()["edits"]
    assert "HADOOP_CONF_DIR" in own.findings(env={"HADOOP_CONF_DIR": str(tmp_path)})["shell"]


def test_25_a_user_with_no_home(own):
    carol = {"HADOOP_USER_NAME": "carol"}
    assert "Permission denied" in own.dfs("-mkdir", "-p", "x", env=carol, check=False).stderr
    assert "carol" in own.findings(env=carol)["no-home"]
    assert own.findings("--fix", env=carol) == {}
    own.dfs("-mkdir", "-p", "x", env=carol)


def test_26_another_java(own, tmp_path):
    with edited(own.home.conf / "hadoop-env.sh", lambda _: f"export JAVA_HOME={tmp_path}\n"):
        assert "not a Java 8 JDK" in own.findings()["java"]
    assert (
        release.VERSION in own.run("env", "-i", own.home.hadoop / "bin" / "hdfs", "version").stdout
    )


def test_22_and_28_a_damaged_cache(own, tmp_path):
    def elsewhere(text):
        return json.dumps(json.loads(text) | {"cache": str(tmp_path)})

    with edited(own.home.plan_file, elsewhere):
        assert "Hadoop's jars and" in own.findings()["install"]


def test_29_a_misspelt_edit(own):
    entry = "<property><name>dfs.replicaton</name><value>1</value></property></configuration>"
    with edited(own.home.conf / "hdfs-site.xml", lambda it: it.replace("</configuration>", entry)):
        assert "Did you mean dfs.replication?" in own.findings()["cannot-start"]


class TestWhileDown:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def down(own):
        own.hlab("down")
        yield
        own.hlab("up")
        assert own.dfs("-cat", "kept").stdout == "kept\n"

    def test_5_connection_refused(self, own):
        assert list(own.findings()) == ["down"]
        assert "hlab up" in own.dfs("-ls", check=False).stderr

    def test_1_another_cluster_id(self, own):
        version = own.home.storage / "datanode" / "current" / "VERSION"
        with edited(version, lambda text: re.sub("clusterID=.*", "clusterID=CID-other", text)):
            assert re.search("CID-other, but the NameNode's is CID-", own.findings()["cluster-id"])

    def test_2_half_a_format(self, own):
        with moved_away(*(own.home.storage / "namenode" / "current").glob("fsimage_*")):
            assert "Formatting would lose it" in own.findings("--fix")["no-image"]

    def test_3_storage_that_cannot_be_written(self, own):
        (folder := own.home.storage / "namenode").chmod(0o500)
        try:
            assert f"chmod 700 {folder}" in own.findings()["storage-access"]
        finally:
            folder.chmod(0o700)

    def test_12_a_taken_port(self, own):
        with socket.create_server(("127.0.0.1", port := 8088 + own.port_offset)):
            assert f"{port} (resourcemanager)" in own.findings()["cannot-start"]

    @pytest.mark.slow
    def test_4_safe_mode_for_ever(self, own):
        with moved_away(own.home.storage / "datanode"):
            assert "blocks are missing" in own.hlab("up", check=False).stderr
            assert "fsck / -delete" in own.findings("--fix")["safe-mode"]
            own.hlab("down")


@pytest.mark.slow
def test_15_and_16_settings_that_break_jobs(own):
    settings = {
        DISK_LIMIT: "0.001",
        "yarn.nodemanager.vmem-check-enabled": "true",
        "dfs.replication": "3",
    }
    own.hlab("up", *(f"-D{name}={value}" for name, value in settings.items()), check=False)
    try:
        assert wait_until(lambda: "unhealthy" in own.findings(), 30)
        assert f"--unset {DISK_LIMIT}" in own.hlab("up", check=False).stderr
        findings = own.findings()
        assert "address space" in findings["setting"]
        assert {"unhealthy", "replication"} < set(findings)
    finally:
        own.hlab("up", *(f"--unset={name}" for name in settings))
        own.dfs("-setrep", "1", "/")
