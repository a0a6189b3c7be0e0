"""From Hadoop 2 to 3 and back, with data, on each form. The tests run in order."""

import os
import random
import signal
import subprocess
import sys

import pytest

from devtools import release
from hadoop_lab.cluster.base import versions
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.base.processes import cluster_pids
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.install import steps
from tests import forms

pytestmark = pytest.mark.skipif(release.CHOSEN != "2", reason="it starts from Hadoop 2")
NAMES = [pytest.param(it, marks=[pytest.mark.slow] * (it != "one-machine")) for it in forms.NAMES]
WRITE = """
mkdir data
python -c 'import random; open("data/noise", "wb").write(random.Random(1).randbytes(3_000_000))'
echo 'to be or not to be' > data/é.txt
hdfs dfs -D dfs.blocksize=1m -put data data
hdfs dfs -setfacl -m user:guest:r-- data/noise
"""
LOOK = "hdfs dfs -ls data; hdfs dfs -checksum 'data/*'; hdfs dfs -cat 'data/*' | sha256sum"


@pytest.fixture(scope="module", params=NAMES)
def form(request, tmp_path_factory):
    steps.ensure_all(Cache(release="3"))  # SSH machines have no route to the mirrors
    for made in forms.cluster(request.param):
        made.name, made.sh = request.param, made.shell(tmp_path_factory.mktemp("typed"))
        made.sh(WRITE)
        made.before = made.sh(LOOK).stdout
        yield made


def assert_whole_on(form, version):
    assert form.run("hadoop", "version").stdout.startswith(f"Hadoop {version}.")
    assert form.sh(LOOK).stdout == form.before
    assert "is HEALTHY" in form.run("hdfs", "fsck", "/").stdout


def only_here(form):
    if form.name != "one-machine":
        pytest.skip("its storage and processes are elsewhere")


def test_it_asks_first(form):
    refused = form.hlab("up", "--hadoop", "3", input="n\n", check=False)
    assert "This upgrades HDFS from Hadoop 2 to 3" in refused.stderr
    assert (refused.returncode, form.home.plan.release) == (1, "2")


@pytest.mark.slow
def test_a_failure_rolls_back(form):
    no_class = "-Dyarn.resourcemanager.scheduler.class=no.such.Scheduler"
    failed = form.hlab("up", "--hadoop", "3", "--yes", no_class, check=False)
    assert "no.such.Scheduler" in failed.stderr
    assert "The cluster runs Hadoop 2 again" in failed.stderr
    assert_whole_on(form, 2)


def test_every_file_keeps_its_checksum(form):
    form.hlab("up", "--hadoop", "3", input="y\n")
    assert_whole_on(form, 3)
    form.hlab("run", "wordcount", "data/é.txt", "counts")
    assert form.dfs("-cat", "counts/part*").stdout == "be\t2\nnot\t1\nor\t1\nto\t2\n"
    assert form.findings() == {}


@pytest.mark.slow
def test_a_rollback_brings_back_even_deleted_blocks(form):
    form.dfs("-rm", "-r", "-skipTrash", "data")
    blocks = "hdfs dfsadmin -report | grep 'deletion blocks: 0'"
    assert wait_until(lambda: not form.sh(blocks, check=False).returncode, 60, 1)
    refused = form.hlab("up", "--hadoop", "2", check=False)
    assert "Every change since then is lost" in refused.stderr
    form.hlab("up", "--hadoop", "2", "--yes")
    assert_whole_on(form, 2)
    assert form.dfs("-test", "-e", "counts", check=False).returncode == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("wanted", "sign", "then"),
    [
        ("3", "namenode/previous.tmp", "2"),
        ("3", "namenode/previous.tmp", "3"),
        ("2", f"namenode/{versions.ROLLING_BACK}", "2"),
        ("3", "datanode/current/BP-*/previous*", "3"),
        ("2", "the older layout", "2"),
    ],
)
def test_a_kill_loses_nothing(form, wanted, sign, then):
    def has_come():
        if sign == "the older layout":  # the NameNode has rolled back, and the DataNode has not
            return versions.name_space(form.home.storage / "namenode")["layout"] == -63
        return any(form.home.storage.glob(sign))

    only_here(form)
    command = [sys.executable, "-m", "hadoop_lab", "up", "--yes", "--hadoop", wanted]
    with subprocess.Popen(command, env=form.env, start_new_session=True) as changing:
        assert wait_until(has_come, 300, 0.001)
        os.killpg(changing.pid, signal.SIGKILL)
    for pid in random.Random(1).sample(pids := cluster_pids(form.root), len(pids)):
        subprocess.call(["kill", "-9", str(pid)])
    form.hlab("up", "--yes", "--hadoop", then)
    assert_whole_on(form, then)


@pytest.mark.slow
def test_snapshots_cross_the_releases(form, tmp_path):
    only_here(form)
    form.hlab("snapshot", "save", tmp_path / "2.zip")
    form.hlab("up", "--hadoop", "3", "--yes")
    form.hlab("snapshot", "save", tmp_path / "3.zip")
    form.hlab("up", "--hadoop", "2", "--yes")
    for file in ("3.zip", "2.zip"):
        form.dfs("-rm", "-r", "-skipTrash", "data")
        form.hlab("snapshot", "restore", "--yes", tmp_path / file)
        assert_whole_on(form, 3)


@pytest.mark.slow
def test_a_finalized_upgrade_cannot_go_back(form):
    form.hlab("up", "--hadoop", "3", "--yes")
    form.run("hdfs", "dfsadmin", "-finalizeUpgrade")
    refused = form.hlab("up", "--hadoop", "2", "--yes", check=False)
    assert "which Hadoop 2 cannot read" in refused.stderr
    assert_whole_on(form, 3)
