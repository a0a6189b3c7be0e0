"""What the shared cluster looks like once it is up."""

import json
import os
import re
import signal
import socket
import stat
import subprocess
import sys
import tempfile

import psutil
import pytest

from devtools import release
from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.base.processes import cluster_pids
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import steps, web
from hadoop_lab.errors import LabError
from tests.support import CHECKOUT, Lab, examples_jar, run


def test_status_reports_a_usable_cluster(lab):
    status = json.loads(lab.hlab("status", "--json").stdout)
    assert status["usable"]
    assert {name for name, it in status["daemons"].items() if it["state"] == "running"} >= {
        *("namenode", "secondarynamenode", "datanode"),
        *("resourcemanager", "nodemanager", "historyserver"),
    }
    assert len(status["datanodes"]) == len(status["nodemanagers"]) == 1
    assert lab.home.url("resourcemanager") in lab.hlab("status").stdout
    assert stat.S_IMODE(lab.root.stat().st_mode) == 0o700


def test_env_and_shell_give_a_bare_shell_every_command(lab):
    bare = {"PATH": "/usr/bin:/bin", "HLAB_HOME": str(lab.root)}
    commands = "hadoop hdfs yarn mapred pydoop start-dfs.sh java javac python hlab"
    script = f'eval "$("$0" -m hadoop_lab env)" && command -v {commands} && hadoop version'
    printed = run("bash", "-c", script, sys.executable, env=bare).stdout.splitlines()
    assert all(line.startswith(str(lab.root)) for line in printed[:10])
    assert printed[10] == f"Hadoop {release.VERSION}"
    inside = run(sys.executable, "-m", "hadoop_lab", "shell", "-c", "echo $HADOOP_HOME", env=bare)
    assert inside.stdout == f"{lab.home.hadoop}\n"


def test_the_three_book_word_count(lab, shared_data):
    folder = lab.new_folder()
    lab.dfs("-mkdir", f"{folder}/books")
    lab.dfs("-put", *shared_data.glob("gutenberg/pg*.txt"), f"{folder}/books/")
    ran = lab.hlab("run", "wordcount", f"{folder}/books", f"{folder}/counts")
    lines = lab.dfs("-cat", f"{folder}/counts/part-*").stdout.splitlines()
    assert {"the\t42074", "of\t23935", "and\t16904"} <= set(lines)
    applications = web.get_json(lab.home, "resourcemanager", "/ws/v1/cluster/apps")["apps"]["app"]
    (ours,) = [app for app in applications if app["id"] in ran.stderr + ran.stdout]
    assert ours["finalStatus"] == "SUCCEEDED"
    assert "syslog" in lab.hlab("logs", ours["id"]).stdout


def listeners(lab):
    """Each listening address of the cluster's processes, with the main class that holds it."""
    pids = set(cluster_pids(lab.root))
    found = set()
    for one in psutil.net_connections("inet"):
        if one.pid in pids and (one.status == psutil.CONN_LISTEN or one.type == socket.SOCK_DGRAM):
            found.add((one.laddr.ip, one.laddr.port))
    return found


def test_nothing_listens_beyond_loopback_even_during_a_job(lab):
    idle = listeners(lab)
    assert ("127.0.0.1", int(lab.home.setting("mapreduce.shuffle.port"))) in idle
    # This mapper is no Pipes program, so the task keeps its Pipes socket open until it is ended.
    folder = lab.new_folder()
    lab.hdfs.write(f"{folder}/in/line", b"one\n")
    lab.hdfs.write(f"{folder}/wait", b"#!/bin/sh\nsleep 120\n")
    pipes = ["mapred", "pipes", "-D", "mapreduce.job.ubertask.enable=false"]
    pipes += ["-D", "mapreduce.pipes.isjavarecordreader=true", "-program", f"{folder}/wait"]
    pipes += ["-input", f"{folder}/in", "-output", f"{folder}/out"]
    with subprocess.Popen(pipes, env=lab.env, stderr=subprocess.PIPE, text=True) as client:
        job = next(line.split()[-1] for line in client.stderr if "Running job:" in line)
        try:
            assert wait_until(lambda: any(map(is_waiting_mapper, cluster_pids(lab.root))), 90, 0.2)
            busy = listeners(lab)
        finally:
            lab.run("yarn", "application", "-kill", job.replace("job", "application"))
            client.terminate()
    # The master's client port, umbilical and web page, and Pipes.
    assert len(busy - idle) >= 3
    assert {address for address, _ in busy} == {"127.0.0.1"}


def is_waiting_mapper(pid):
    try:
        return psutil.Process(pid).cmdline() == ["sleep", "120"]
    except psutil.Error:
        return False


def test_rest_submission_is_off_and_blocks_are_synced(lab):
    apps = f"{lab.home.url('resourcemanager')}/ws/v1/cluster/apps"
    answer = web.session().post(f"{apps}/new-application", params={"user.name": "someone"})
    assert answer.status_code == 403
    live = web.session().get(f"{lab.home.url('datanode')}/conf").text
    assert "<name>dfs.datanode.synconclose</name><value>true</value>" in live


def test_a_java_job_runs_through_hadoop_jar(lab):
    folder = lab.new_folder()
    lab.hdfs.write(f"{folder}/in", b"to be or not to be\n")
    ran = lab.run("hadoop", "jar", examples_jar(lab), "wordcount", f"{folder}/in", f"{folder}/out")
    assert "uber mode : true" in ran.stderr
    assert lab.read_parts(f"{folder}/out") == [b"be\t2\nnot\t1\nor\t1\nto\t2\n"]


def test_logs_shows_a_daemon_and_refuses_an_unknown_name(lab):
    assert "STARTUP_MSG: Starting NameNode" in lab.hlab("logs", "namenode").stdout
    refused = lab.hlab("logs", "namenod", check=False)
    assert refused.returncode == 2
    assert "namenode, secondarynamenode" in refused.stderr


@pytest.mark.parametrize("options", [[], ["--check"]])
def test_another_playbook_run_changes_nothing(lab, tmp_path, options):
    before = json.loads(lab.hlab("status", "--json").stdout)["daemons"]
    playbook = [sys.executable, "-m", "ansible.cli.playbook", CHECKOUT / "ansible" / "site.yml"]
    own = {"HLAB_CONTROLLER_PYTHON": sys.executable}
    recap = lab.run(*playbook, *options, env=own, cwd=tmp_path).stdout.split("PLAY RECAP")[1]
    assert recap.count("changed=0") == recap.count("failed=0") == 2
    assert json.loads(lab.hlab("status", "--json").stdout)["daemons"] == before


def test_a_second_cluster_on_the_same_ports_is_refused_before_anything_is_written(lab, tmp_path):
    offset = int(lab.home.url("resourcemanager").rpartition(":")[2]) - 8088
    refused = Lab(tmp_path / "with=sign").hlab("up", "--port-offset", offset, check=False)
    assert refused.returncode == 1
    assert "contains '='" in refused.stderr
    assert f"{8088 + offset} (resourcemanager)" in refused.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_check_of_a_new_cluster_writes_nothing(cache, tmp_path):
    playbook = [sys.executable, "-m", "ansible.cli.playbook", CHECKOUT / "ansible" / "site.yml"]
    own = {"HLAB_CONTROLLER_PYTHON": sys.executable}
    options = ["--check", "-e", "hlab_port_offset=12900"]
    ran = Lab(tmp_path / "home").run(*playbook, *options, env=own)
    assert "changed: [this-machine]" in ran.stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="only root can rename the machine for one command")
def test_links_work_where_the_host_name_is_127_0_1_1(cache, tmp_path):
    (tmp_path / "hosts").write_text("127.0.0.1 localhost\n127.0.1.1 laptop\n")
    script = f"""hostname laptop; mount --bind {tmp_path}/hosts /etc/hosts
        hlab up --port-offset {free_offset()}; eval "$(hlab env)"
        echo one | hdfs dfs -put - in; hlab run --no-uber wordcount in out
        mapred streaming -mapper cat -input in -output streamed
        yarn application -list -appStates ALL"""
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        laptop = Lab(f"{folder}/home")
        try:
            ran = laptop.run("unshare", "--uts", "--mount", "bash", "-ec", script)
            links = set(re.findall(r"http://\S+", ran.stdout + ran.stderr))
            assert len(links) >= 7 and not [link for link in links if "//localhost:" not in link]
            assert all(web.session().get(link).ok for link in links)
        finally:
            laptop.hlab("destroy", "--yes")


def test_a_namenode_that_is_too_slow_for_a_step_is_named_without_a_traceback(lab, monkeypatch):
    monkeypatch.setattr(web, "timeout_seconds", 0.2)
    os.kill(pid := lab.daemon_pid("namenode"), signal.SIGSTOP)
    try:
        with pytest.raises(LabError, match=r"did not answer .*timed out.* hlab doctor"):
            steps.run(lab.home, "retire", ["1", "127.0.0.1:1"])
    finally:
        os.kill(pid, signal.SIGCONT)
