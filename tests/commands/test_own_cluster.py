"""What would disturb the shared cluster: procedures 2 to 4, further users and the shell cases.

The tests run in order, and the last erases HDFS.
"""

import json
import random
import tempfile
from pathlib import Path

import pytest

from devtools.shell_cases import suite
from devtools.shell_cases.replay import Replay
from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.base.processes import cluster_pids
from tests.support import Lab, examples_jar
from tests.tutorials import TEXT, counted, site_file

INVENTORY = """
all:
  vars:
    hlab_users: [alice, bob]
    hlab_memory: 3g
    hlab_properties: {fs.trash.interval: 0}  # Hadoop's shell cases expect none
  children:
    master: {hosts: {localhost: {ansible_connection: local}}}
    workers: {hosts: {localhost: }}
"""
HDFS = {"namenode", "secondarynamenode", "datanode"}
YARN = {"resourcemanager", "nodemanager", "historyserver"}
SAMPLE_SIZE = 20


@pytest.fixture(scope="module")
def own(cache):
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        made = Lab(Path(folder, "home"))
        Path(folder, "hosts.yml").write_text(INVENTORY)
        try:
            made.hlab("up", "-i", Path(folder, "hosts.yml"), "--port-offset", free_offset())
            made.hdfs.write("kept", TEXT.encode())
            yield made
        finally:
            made.hlab("destroy", "--yes")


def running(cluster):
    daemons = json.loads(cluster.hlab("status", "--json", check=False).stdout)["daemons"]
    return {name for name, daemon in daemons.items() if daemon["state"] == "running"}


def refusal(cluster, *typed, **options):
    ran = cluster.run(*typed, check=False, **options)
    assert ran.returncode == 1 and ran.stderr.count("\n") == 1, ran.stderr
    return ran.stderr


def test_a_further_user_has_a_home_and_meets_permissions(own):
    alice, bob = ({"HADOOP_USER_NAME": name} for name in ("alice", "bob"))
    own.dfs("-put", "-", "in", input=TEXT, env=alice)
    assert own.dfs("-stat", "%u:%g", "/user/alice/in").stdout == "alice:alice\n"
    assert "Permission denied" in refusal(own, "hdfs", "dfs", "-touchz", "/user/alice/x", env=bob)
    own.dfs("-chmod", "640", "in", env=alice)
    assert "Permission denied" in refusal(own, "hdfs", "dfs", "-cat", "/user/alice/in", env=bob)
    own.dfs("-chgrp", "users", "in", env=alice)
    assert own.dfs("-cat", "/user/alice/in", env=bob).stdout == TEXT


@pytest.mark.parametrize(("user", "kind"), [("alice", "java"), ("bob", "pydoop")])
def test_a_further_user_runs_jobs(own, user, kind):
    job = ["hadoop", "jar", examples_jar(own)] if kind == "java" else ["hlab", "run"]
    own.run(*job, "wordcount", own.hdfs.resolve("kept"), "out", env={"HADOOP_USER_NAME": user})
    assert own.read_parts(f"/user/{user}/out") == [counted(TEXT).encode()]
    assert own.hdfs.status(f"/user/{user}/out/_SUCCESS")["owner"] == user


def test_3_format_keeps_the_files_of_a_running_cluster(own):
    assert "already formatted" in own.run("hdfs", "namenode", "-format").stdout
    assert "hlab destroy" in refusal(own, "hadoop", "namenode", "-format", "-force")
    assert own.dfs("-cat", "kept").stdout == TEXT


def test_2_pasted_files_hold_jobs_back_until_they_are_taken_in(own):
    conf, word_count = own.home.conf, ("hadoop", "jar", examples_jar(own), "wordcount", "a", "b")
    before = (conf / "mapred-site.xml").read_text()
    own.run("cp", "mapred-site.xml.template", "mapred-site.xml", cwd=conf)
    assert (conf / "mapred-site.xml").read_text() == before
    tutorial = {
        "core": {"fs.default.name": own.home.setting("fs.defaultFS")},
        "hdfs": {
            "dfs.replication": "1",
            "dfs.name.dir": "file:///home/hadoop/hadoopinfra/hdfs/namenode ",
            "dfs.data.dir": "file:///home/hadoop/hadoopinfra/hdfs/datanode ",
            "dfs.block.size": "2097152",
        },
        "yarn": {"yarn.nodemanager.aux-services": "mapreduce_shuffle"},
        "mapred": {"mapreduce.framework.name": "yarn"},
    }
    for part, properties in tutorial.items():
        (conf / f"{part}-site.xml").write_text(site_file(properties))
    with (conf / "hadoop-env.sh").open("a") as file:
        file.write("export JAVA_HOME=/usr/local/jdk1.7.0_71\n")
    assert "hlab up" in refusal(own, *word_count)


def test_4_the_stop_scripts_leave_no_process(own):
    own.run("stop-dfs.sh")
    assert running(own) == YARN
    own.run("stop-yarn.sh")
    assert cluster_pids(own.root) == []
    assert "namenode: was not running" in own.run("stop-dfs.sh").stdout


def test_commands_say_at_once_that_the_cluster_is_down(own, tmp_path):
    for typed in (
        ("hdfs", "dfs", "-ls"),
        ("hdfs", "dfsadmin", "-report"),
        ("yarn", "application", "-list"),
        ("mapred", "job", "-list"),
        ("mapred", "streaming", "-input", "a", "-output", "b"),
        ("hadoop", "distcp", "a", "b"),
        ("hadoop", "jar", examples_jar(own), "pi", "1", "1"),
    ):
        assert "is not running" in (message := refusal(own, *typed)) and "hlab up" in message
    (tmp_path / "note").write_text(TEXT)
    assert own.dfs("-cat", (tmp_path / "note").as_uri()).stdout == TEXT
    assert "-ls" in own.dfs("-help", "ls").stdout


def test_2_to_4_format_and_start_take_in_the_edits_and_keep_the_data(own):
    own.run("hdfs", "namenode", "-format")
    started = own.run("start-dfs.sh")
    own.dfs("-cp", "kept", "copy")  # at once: started means writable
    assert "Saved your edit: dfs.blocksize=2097152" in started.stderr
    assert "Kept dfs.datanode.data.dir" in started.stderr and "jdk1.7.0_71" in started.stderr
    assert own.hdfs.status("copy")["blockSize"] == 2097152
    assert running(own) == HDFS
    assert "start-yarn.sh" in refusal(own, "yarn", "node", "-list")

    own.run("start-yarn.sh")
    assert running(own) == HDFS | YARN
    own.run("hadoop", "jar", examples_jar(own), "wordcount", "copy", "out")
    assert own.read_parts("out") == [counted(TEXT).encode()]


@pytest.mark.parametrize(
    ("script", "daemon"),
    [
        ("hadoop-daemon.sh", "datanode"),
        pytest.param("yarn-daemon.sh", "nodemanager", marks=pytest.mark.slow),
        pytest.param("mr-jobhistory-daemon.sh", "historyserver", marks=pytest.mark.slow),
    ],
)
def test_4_one_daemon_stops_and_starts(own, script, daemon):
    own.run(script, "stop", daemon)
    assert running(own) == (HDFS | YARN) - {daemon}
    assert own.run(script, "start", daemon).stdout.startswith(f"{daemon}: started")
    own.hlab("status")
    if daemon == "nodemanager":  # a scheduler can die when its last node leaves, and look healthy
        own.run("hadoop", "jar", examples_jar(own), "pi", "1", "1")


@pytest.mark.slow
def test_4_all_stop_and_start_and_yarn_may_come_first(own):
    own.run("stop-all.sh")
    assert cluster_pids(own.root) == []
    own.run("start-yarn.sh")
    own.run("start-dfs.sh")
    assert running(own) == HDFS | YARN
    own.run("yarn-daemon.sh", "stop", "nodemanager")
    own.run("start-all.sh")
    assert own.dfs("-cat", "kept").stdout == TEXT and running(own) == HDFS | YARN


@pytest.mark.slow
def test_a_sample_of_hadoops_own_shell_cases(own, cache):
    own.run("stop-yarn.sh")  # the cases need an HDFS in which nothing else writes
    jar = suite.fetch(cache)
    cases = suite.read_cases(jar)
    assert len(cases) == {"2": 666, "3": 673}[own.home.plan.release]
    replay = Replay(own.home, jar)
    sample = random.Random(1).sample(cases, SAMPLE_SIZE)
    verdicts = {case.description: replay.judge(case) for case in sample}
    assert not {name: it for name, it in verdicts.items() if "only" in it.outcome}
    # Were the replay itself broken, every case would fail in both.
    assert sum(it.outcome == "passes" for it in verdicts.values()) >= 0.9 * len(verdicts)
