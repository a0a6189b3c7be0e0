"""A highly available cluster on this machine, through the failures that it is for."""

import json
import re
import shutil
import tempfile
from random import Random

import psutil
import pytest

from devtools.soak import failovers, rounds
from devtools.soak.victim import Victim
from hadoop_lab.cluster.base import roles
from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.base.processes import cluster_pids
from hadoop_lab.cluster.node import guards
from tests.support import Lab


@pytest.fixture(scope="module")
def own(cache):
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        made = Lab(f"{folder}/home")
        made.victim = Victim(made.root, free_offset(), cache.root, ["--ha", "--memory=5g"])
        try:
            made.victim.run(*made.victim.up_command)
            rounds.prepare(made.victim)
            yield made
        finally:
            made.hlab("destroy", "--yes")


@pytest.fixture(autouse=True)
def untimed(monkeypatch):
    """A busy test machine may be slow. scripts/soak --ha holds the limit."""
    monkeypatch.setattr(failovers, "FAILOVER_SECONDS", 120)


def status(lab):
    return json.loads(lab.hlab("status", "--json", check=False).stdout)


def test_hadoops_own_tools_agree_on_the_active_side(own):
    daemons = status(own)["daemons"]
    seen = {it["id"]: it["role"] for it in daemons.values() if it.get("id")}
    assert sorted(seen.values()) == ["active", "active", "standby", "standby"]
    assert own.run("hdfs", "haadmin", "-getServiceState", "nn2").stdout.strip() == seen["nn2"]
    assert own.run("yarn", "rmadmin", "-getServiceState", "rm1").stdout.strip() == seen["rm1"]


def test_no_port_of_a_member_answers_a_stranger_or_listens_beyond_loopback(own):
    plan = own.home.plan
    for name in plan.members:
        question = roles.ZOOKEEPERS_QUESTION if name == "zookeeper" else guards._request("/")
        for port in plan.open_ports(name):
            assert guards._ask(("127.0.0.1", port), question), (name, port)
            assert not guards._ask(("127.0.0.1", port), question, guards.PROBE_ADDRESS), (
                name,
                port,
            )
        listening = [
            it.laddr
            for it in psutil.Process(own.daemon_pid(name)).net_connections()
            if it.status == psutil.CONN_LISTEN
        ]
        assert {it.ip for it in listening} == {"127.0.0.1"}
        assert {it.port for it in listening} <= {*plan.daemons[name].ports.values()}


def test_a_job_outlives_both_active_daemons_and_every_client_follows(own, tmp_path):
    victim, home = own.victim, own.home
    active = [home.in_charge(kind) for kind in roles.PATHS]
    with failovers.running_a_job(victim, Random(1), "containers"):
        for name in active:
            victim.kill(name)
        own.dfs("-put", "-", "after", input="written after the kill\n")
    # The supervisor has brought them back, so stop whichever is active now.
    own.run(
        "hadoop-daemon.sh", "stop", stopped := home.plan.members[home.in_charge("namenode")]["id"]
    )
    assert own.dfs("-cat", "after").stdout == "written after the kill\n"
    own.run("hdfscli", "download", "after", tmp_path / "after")
    assert (tmp_path / "after").read_text() == "written after the kill\n"
    seen = status(own)
    assert seen["usable"]
    assert "is stopped" in seen["warnings"][0]
    assert "no NameNode to fail over to" in own.findings()["daemon"]
    own.run("hadoop-daemon.sh", "start", stopped)
    assert not status(own)["warnings"]


def test_no_client_or_job_waits_for_a_stopped_first_namenode(own):
    own.run("hadoop-daemon.sh", "stop", "nn1")
    try:
        ran = own.hlab("run", "--no-uber", "wordcount", rounds.WORDS, "without-nn1")
        rounds.check_counts(own.victim, "without-nn1")
        application = re.search(r"application_\w+", ran.stderr)[0]
        assert "Retrying connect" not in own.hlab("logs", application).stdout
        assert own.dfs("-ls", "without-nn1").stderr == ""
    finally:
        own.run("hadoop-daemon.sh", "start", "nn1")


@pytest.mark.slow
@pytest.mark.parametrize("kind", failovers.KINDS)
def test_a_round_of_the_soak(own, kind):
    rounds.play(own.victim, 1, kind, failovers.KINDS)


@pytest.mark.slow
def test_the_scripts_start_and_stop_each_half(own):
    def running():
        return {name for name, it in status(own)["daemons"].items() if it["state"] == "running"}

    own.run("stop-yarn.sh")
    assert {"zookeeper", "namenode2"} <= running() and "resourcemanager2" not in running()
    assert "YARN is not running" in own.run("yarn", "node", "-list", check=False).stderr
    own.run("stop-dfs.sh")
    assert not running()
    assert "HDFS is not running" in own.dfs("-ls", "/", check=False).stderr
    assert list(own.findings()) == ["down"]
    own.run("start-dfs.sh")
    own.dfs("-touchz", "by-script")
    own.run("start-yarn.sh")
    assert not own.findings()


@pytest.mark.slow
def test_what_the_second_namenode_wrote_outlives_a_crash_and_the_end_of_ha(own):
    own.run("hadoop-daemon.sh", "stop", "nn1")
    own.dfs("-put", "-", "by-nn2", input="nn1 never saw this\n")
    own.run("bash", "-c", 'kill -9 "$@"', "kill", *cluster_pids(own.root), check=False)
    own.hlab("up", "--no-ha")
    assert own.dfs("-cat", "by-nn2").stdout == "nn1 never saw this\n"
    assert not [*own.home.storage.glob("journalnode*"), *own.home.storage.glob("namenode2")]
    own.dfs("-mv", "by-nn2", "moved")
    own.hlab("up", "--ha")
    own.run("hdfs", "haadmin", "-failover", "nn1", "nn2")
    assert own.dfs("-cat", "moved").stdout == "nn1 never saw this\n"


@pytest.mark.slow
def test_ha_returns_over_journals_that_a_killed_switch_left(own):
    own.dfs("-put", "-", "before-the-switch", input="kept\n")
    own.hlab("down")
    step = ("python", "-Im", "hadoop_lab.cluster.node", own.root)
    own.run(*step, "start", "quorum")
    own.run(*step, "leave_ha")  # and no forget_ha
    own.hlab("up", "--ha")
    own.run("hdfs", "haadmin", "-failover", "nn1", "nn2")
    assert own.dfs("-cat", "before-the-switch").stdout == "kept\n"


@pytest.mark.slow
def test_a_lost_folder_of_either_namenode_is_made_from_the_others(own):
    first, second = (own.home.storage / it / "current" for it in ("namenode", "namenode2"))
    own.dfs("-touchz", "after-the-last-checkpoint")
    own.hlab("down")
    shutil.rmtree(first)
    assert "copy nn2's" in own.hlab("up", check=False).stderr
    own.hlab("down")
    second.rename(first)
    own.hlab("up")
    own.dfs("-test", "-e", "after-the-last-checkpoint")
    assert not status(own)["warnings"]


@pytest.mark.slow
def test_a_snapshot_has_the_newest_edits_and_restores(own, tmp_path):
    own.run("hdfs", "haadmin", "-failover", "nn1", "nn2")
    own.dfs("-put", "-", "saved", input="in the snapshot\n")
    own.hlab("snapshot", "save", file := tmp_path / "ha.zip")
    own.dfs("-mv", "saved", "not-saved")
    own.hlab("snapshot", "restore", "--yes", file)
    own.run("hdfs", "haadmin", "-failover", "nn1", "nn2")
    assert own.dfs("-cat", "saved").stdout == "in the snapshot\n"
    assert own.dfs("-test", "-e", "not-saved", check=False).returncode


@pytest.mark.slow
def test_the_ports_can_move(own):
    own.hlab("up", "--port-offset", free_offset())
    own.victim.check_files([rounds.WORDS])
    assert not status(own)["warnings"]


@pytest.mark.slow
def test_the_add_ons_keep_their_tables_and_follow_the_active_side(own, tmp_path):
    def hive(query):
        return own.run("hive", "-e", query, cwd=tmp_path).stdout.split()

    own.hlab("up", "--no-ha", "--with=hive,spark", "--memory=7g")
    hive("create table t (n int); insert into t values (3), (4)")
    own.hlab("up", "--ha")
    own.run("hadoop-daemon.sh", "stop", "nn1")
    own.run("yarn-daemon.sh", "stop", "rm1")
    assert hive("select sum(n) from t") == ["7"]
    assert own.run("spark-sql", "-e", "select max(n) from t", cwd=tmp_path).stdout.split() == ["4"]
