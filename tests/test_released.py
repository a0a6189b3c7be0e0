"""What the first release stored opens whole. These tests install that commit."""

import json
import os
import random
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.base.processes import cluster_pids
from hadoop_lab.cluster.base.waiting import wait_until
from tests.support import CHECKOUT, Lab, run

pytestmark = pytest.mark.slow

RELEASED = "6742276"
FILES = {"noise": random.Random(2).randbytes(3_000_000), "lesson/é.txt": b"text\n"}


@pytest.fixture(scope="module")
def old(cache):
    """A running cluster of that release, whose `released` is its own hlab."""
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        archive = run("git", "-C", CHECKOUT, "archive", RELEASED, text=False).stdout
        run("tar", "-xC", folder, "--one-top-level=kit", input=archive, text=False)
        python = run(sys.executable, f"{folder}/kit/scripts/bootstrap.py").stdout.split("\n")[0]
        made = Lab(f"{folder}/disk/.local/share/hadoop-lab")
        Path(folder, "disk").mkdir()
        Path(folder, "home").symlink_to("disk")
        made.by_default = {"HOME": f"{folder}/home", "HLAB_HOME": "", "XDG_DATA_HOME": ""}
        made.released = [python, "-Pm", "hadoop_lab"]
        options = ["--port-offset", free_offset(), "--workers", "2", "-D", "dfs.blocksize=1m"]
        try:
            made.run(*made.released, "up", *options, env=made.by_default)
            for name, content in FILES.items():
                made.hdfs.write(name, content)
            made.run(*made.released, "snapshot", "save", made.root.parent / "old.zip")
            yield made
        finally:
            made.hlab("destroy", "--yes")


def assert_whole(cluster):
    assert {name: cluster.dfs("-cat", name, text=False).stdout for name in FILES} == FILES
    assert (cluster.home.plan.workers, cluster.home.setting("dfs.blocksize")) == (2, "1m")
    assert cluster.findings() == {}


def test_its_default_home_behind_a_linked_home_folder_is_found_with_its_processes(old):
    assert cluster_pids(old.root)
    assert "Another program" not in old.hlab("doctor", env=old.by_default, check=False).stdout
    old.hlab("down", env=old.by_default)
    assert not cluster_pids(old.root)
    old.run(*old.released, "up")


def test_its_home_opens_even_in_the_middle_of_a_restore(old):
    assert json.loads(old.hlab("status", "--json").stdout)["usable"]
    old.hdfs.write("after-the-snapshot", b"kept\n")
    restore = [*old.released, "snapshot", "restore", "--yes", old.root.parent / "old.zip"]
    with subprocess.Popen(restore, env=old.env) as restoring:
        assert wait_until(Path(old.home.storage, "namenode", "before-restore").exists, 90, 0.001)
        os.kill(restoring.pid, signal.SIGKILL)
    old.hlab("up")
    assert_whole(old)
    assert old.dfs("-cat", "after-the-snapshot").stdout == "kept\n"
    old.hlab("run", "wordcount", "lesson", "counts")
    assert old.read_parts("counts") == [b"text\t1\n"]


def test_its_snapshot_restores(old):
    old.hlab("destroy", "--yes")
    old.hlab("up", "--port-offset", free_offset())
    old.hlab("snapshot", "restore", "--yes", old.root.parent / "old.zip")
    assert_whole(old)


def test_its_home_and_its_snapshot_upgrade_to_hadoop_3(old):
    old.hlab("destroy", "--yes")
    old.run(*old.released, "up", "--port-offset", free_offset())
    old.run(*old.released, "snapshot", "restore", "--yes", old.root.parent / "old.zip")
    old.hlab("up", "--hadoop", "3", "--yes")
    assert_whole(old)
    assert "newer hadoop-lab" in old.run(*old.released, "up", check=False).stderr
    old.dfs("-rm", "noise")
    old.hlab("snapshot", "restore", "--yes", old.root.parent / "old.zip")
    assert_whole(old)
    assert old.home.plan.release == "3"
