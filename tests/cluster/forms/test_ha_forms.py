"""High availability across SSH hosts and containers: gained with data, used, and dropped."""

import json
import re
import tempfile

import pytest

from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.base.waiting import wait_until
from tests import forms
from tests.support import Lab, run
from tests.tutorials import EXAMPLES

pytestmark = pytest.mark.slow
TEXT = "to be or not to be\n"


def active(lab):
    daemons = json.loads(lab.hlab("status", "--json", check=False).stdout)["daemons"]
    return {it["id"] for it in daemons.values() if it.get("role") == "active"}


def works_on_the_second_master(lab):
    assert wait_until(lambda: active(lab) == {"nn2", "rm2"}, 90, interval=1)
    link = re.search(r"http://\S+", lab.hlab("run", "wordcount", "text", "counts").stderr)[0]
    assert link.startswith(lab.home.plan.pages["resourcemanager2"])
    assert "be\t2" in lab.dfs("-cat", "counts/part-*").stdout
    lab.run("bash", "-c", f"{EXAMPLES} wordcount text by-java")
    assert "be\t2" in lab.dfs("-cat", "by-java/part-*").stdout


def names_a_lost_quorum(lab):
    for name in ("journalnode2", "journalnode3", "zookeeper2", "zookeeper3"):
        lab.run("hadoop-daemon.sh", "stop", name)
    said = lab.findings()["quorum"]
    assert "JournalNodes have lost their quorum: 1 of 3" in said
    assert "ZooKeeper servers have lost their quorum" in said


def refuses_to_format_over_the_others(lab, master):
    def in_volume(lines):
        run("docker", "exec", "--workdir=/opt/lab/home/hdfs", master, "sh", "-ec", lines)

    lab.run("stop-yarn.sh")
    lab.run("stop-dfs.sh")
    in_volume("mkdir .lost; mv * .lost")
    assert "The image of nn1 is missing" in lab.hlab("up", check=False).stderr
    lab.run("stop-dfs.sh")
    in_volume("rm -r *; mv .lost/* .")


def test_on_ssh_hosts(cache):
    with forms.ssh_machines(["master", "a-master", "worker1", "worker2"]) as machines:
        lab, masters = forms.Controller(machines), ["master", "a-master"]

        def up(workers, masters, **variables):
            lab.hlab(
                "up", "-i", machines.inventory(workers, masters, hlab_memory="4g", **variables)
            )

        up(["worker1"], ["master"])
        lab.dfs("-put", "-", "text", input=TEXT)
        up(["worker1", "worker2"], masters, hlab_ha=True)
        assert not lab.findings()
        machines.power_off("master")
        works_on_the_second_master(lab)
        machines.boot("master")
        lab.hlab("up")
        names_a_lost_quorum(lab)
        up(["worker2"], masters, hlab_ha=True)  # the third JournalNode's host leaves
        assert lab.home.plan.members["journalnode3"]["node"] == "worker2"
        assert not lab.findings()
        up(["worker2"], ["master"])
        assert "be\t2" in lab.dfs("-cat", "counts/part-*").stdout
        assert not lab.findings()
        lab.hlab("destroy", "--yes")


def test_in_docker(cache):
    with forms.docker(), tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        lab = Lab(f"{folder}/home")
        try:
            lab.hlab("up", "--docker", "--port-offset", free_offset(), "--memory", "5g")
            lab.dfs("-put", "-", "text", input=TEXT)
            lab.hlab("up", "--ha")
            assert not lab.findings()
            project = json.loads(lab.home.settings_file.read_text())["docker"]
            run("docker", "kill", f"{project}-master")
            assert wait_until(lambda: active(lab) == {"nn2", "rm2"}, 90, interval=1)
            with lab.hdfs.read("text") as file:  # through the gateway
                assert file.read().decode() == TEXT
            works_on_the_second_master(lab)
            lab.hlab("up")
            names_a_lost_quorum(lab)
            refuses_to_format_over_the_others(lab, f"{project}-master")
            lab.hlab("down")
            lab.hlab("up", "--no-ha")
            assert "be\t2" in lab.dfs("-cat", "counts/part-*").stdout
            assert "master2" not in run("docker", "volume", "ls").stdout
        finally:
            lab.hlab("destroy", "--yes")
