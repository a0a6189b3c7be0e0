"""One scratch cluster beside the shared one, taken from its first start to its end, in order."""

import json
import os
import signal
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import pytest

from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.base.processes import cluster_pids
from hadoop_lab.cluster.node import web
from tests.support import Lab, examples_jar

AWKWARD = "<a href='x'>&amp; {{ 7 * 7 }} {% raw %} $(id) %(here)s é"
INVENTORY = """
[master]
localhost ansible_connection=local
[workers]
localhost
[all:vars]
hlab_memory=3g
hlab_properties={'dfs.blocksize': '16m', 'mapreduce.task.timeout': 100000}
"""


@pytest.fixture(scope="module")
def scratch(lab):
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        # Longer than a socket's path may be, and not ASCII.
        made = Lab(Path(folder, "élève-" + "x" * 100))
        Path(folder, "hosts").write_text(INVENTORY)
        try:
            made.hlab("up", "-i", Path(folder, "hosts"), "--port-offset", free_offset())
            made.hdfs.write("kept", b"kept through restarts\n")
            yield made
        finally:
            made.hlab("destroy", "--yes")


def pids(cluster):
    daemons = json.loads(cluster.hlab("status", "--json").stdout)["daemons"]
    return {name: daemon["pid"] for name, daemon in daemons.items()}


def site_values(cluster, file):
    tree = ElementTree.parse(cluster.home.conf / file)
    return {entry.findtext("name"): entry.findtext("value") for entry in tree.iter("property")}


def test_two_clusters_run_side_by_side(lab, scratch):
    assert scratch.dfs("-cat", "kept").stdout == "kept through restarts\n"
    assert lab.hdfs.status("kept", strict=False) is None
    assert site_values(scratch, "hdfs-site.xml")["dfs.blocksize"] == "16m"


@pytest.mark.slow
def test_two_jobs_at_once_finish_in_three_gigabytes(scratch):
    def count(output):
        in_containers = ("-D", "mapreduce.job.ubertask.enable=false")
        scratch.run(
            "hadoop", "jar", examples_jar(scratch), "wordcount", *in_containers, "kept", output
        )
        return scratch.read_parts(output)

    assert scratch.home.plan.memory["budget_mb"] == 3072
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(count, "ab")) == [[b"kept\t1\nrestarts\t1\nthrough\t1\n"]] * 2


def test_overrides_win_stay_text_and_restart_only_what_reads_them(scratch):
    before = pids(scratch)
    overrides = ["dfs.datanode.handler.count=7", "mapreduce.task.timeout=200000"]
    overrides.append(f"mapreduce.job.tags={AWKWARD}")
    scratch.hlab("up", *(f"-D{override}" for override in overrides))
    after = pids(scratch)
    assert [name for name in before if before[name] != after[name]] == ["datanode"]
    jobs = site_values(scratch, "mapred-site.xml")
    assert (jobs["mapreduce.task.timeout"], jobs["mapreduce.job.tags"]) == ("200000", AWKWARD)
    live = web.session().get(f"{scratch.home.url('datanode')}/conf").text
    assert "<name>dfs.datanode.handler.count</name><value>7</value>" in live


def test_a_daemon_that_dies_ends_up_with_its_error(scratch):
    failed = scratch.hlab("up", "-D", "dfs.datanode.handler.count=seven", check=False)
    assert failed.returncode == 1
    assert "The datanode died" in failed.stderr
    assert 'NumberFormatException: For input string: "seven"' in failed.stderr
    assert scratch.hlab("status", check=False).returncode == 1
    scratch.hlab("up", "--unset", "dfs.datanode.handler.count", "--unset", "mapreduce.job.tags")


def test_down_ends_every_process_even_without_the_supervisor(scratch):
    os.kill(int((scratch.home.run / "supervisor.pid").read_text()), signal.SIGKILL)
    scratch.hlab("down")
    assert cluster_pids(scratch.root) == []
    assert scratch.hlab("status", check=False).returncode == 1
    assert "not running" in scratch.hlab("down").stderr


@pytest.mark.parametrize("lost", ["namenode", "namenode/current/VERSION"])
def test_hdfs_is_never_formatted_beside_existing_data(scratch, lost):
    path, aside = scratch.home.storage / lost, scratch.root / "aside"
    path.rename(aside)
    try:
        refused = scratch.hlab("up", check=False)
        assert refused.returncode == 1
        assert "Formatting would lose it" in refused.stderr
        assert not path.exists()
    finally:
        aside.rename(path)


def test_a_restart_keeps_data_and_choices_and_skips_ansible(scratch):
    assert "Check and plan" not in scratch.hlab("up").stderr
    assert scratch.dfs("-cat", "kept").stdout == "kept through restarts\n"
    assert scratch.hdfs.status("kept")["blockSize"] == 16 << 20
    assert site_values(scratch, "mapred-site.xml")["mapreduce.task.timeout"] == "200000"


def test_destroy_asks_first_and_deletes_only_what_the_kit_made(scratch, cache):
    (scratch.root / "notes.txt").write_text("mine")
    assert scratch.hlab("destroy", input="n\n", check=False).returncode == 1
    assert scratch.hlab("destroy", check=False).returncode == 1
    assert scratch.hdfs.status("kept")
    scratch.hlab("destroy", input="y\n")
    assert [path.name for path in scratch.root.iterdir()] == ["notes.txt"]
    assert cluster_pids(scratch.root) == []
    assert (cache.runtime / "bin" / "java").exists()
    assert "nothing was deleted" in scratch.hlab("destroy", "--yes").stderr
