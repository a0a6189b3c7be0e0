import hashlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import zipfile

import pytest

from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.snapshot.archive import MANIFEST
from tests.support import Lab


@pytest.fixture(scope="module")
def snapshot(own, tmp_path_factory):
    file = tmp_path_factory.mktemp("snapshots") / "week 1.zip"
    own.hdfs.write("lesson/é.txt", b"before\n")
    own.hlab("snapshot", "save", file)
    assert own.hlab("status", check=False).returncode == 0
    own.hdfs.write("lesson/é.txt", b"after\n", overwrite=True)
    return file


def altered(snapshot, folder, members=None, **entries):
    """A copy with other members and manifest entries, whose checksums still hold."""
    with zipfile.ZipFile(snapshot) as original, zipfile.ZipFile(folder / "copy.zip", "w") as copy:
        contents = {name: original.read(name) for name in original.namelist()} | (members or {})
        manifest = json.loads(contents.pop(MANIFEST))
        manifest["files"] = {name: hashlib.sha256(it).hexdigest() for name, it in contents.items()}
        for name, content in (contents | {MANIFEST: json.dumps(manifest | entries)}).items():
            copy.writestr(name, content)
    return folder / "copy.zip"


def test_a_bad_or_unwanted_snapshot_changes_nothing(own, snapshot, tmp_path):
    def refusal(file, *options):
        ended = own.hlab("snapshot", "restore", *options, file, check=False)
        assert ended.returncode == 1
        return ended.stderr

    pid, whole = own.daemon_pid("namenode"), snapshot.read_bytes()
    assert "add --yes" in refusal(snapshot)
    assert "format 3, from a newer" in refusal(altered(snapshot, tmp_path, format=3), "--yes")
    escaping = altered(snapshot, tmp_path, {"namenode/current/../../../out": b""})
    assert "it holds" in refusal(escaping, "--yes")
    pool = {"namenode/current/VERSION": b"blockpoolID=../../out\n"}
    assert "not as Hadoop writes it" in refusal(altered(snapshot, tmp_path, pool), "--yes")
    assert "its user is" in refusal(altered(snapshot, tmp_path, user="../var"), "--yes")
    for damaged in (whole[:-100], whole[:60] + bytes(20) + whole[80:]):
        (tmp_path / "damaged").write_bytes(damaged)
        assert "not a whole hadoop-lab snapshot" in refusal(tmp_path / "damaged", "--yes")
    assert "already exists" in own.hlab("snapshot", "save", snapshot, check=False).stderr
    assert own.daemon_pid("namenode") == pid


@pytest.mark.slow
def test_the_old_state_returns_if_the_new_one_does_not_start(own, snapshot, tmp_path):
    broken = altered(snapshot, tmp_path, {"namenode/current/VERSION": b"nonsense"})
    assert "as it was" in own.hlab("snapshot", "restore", "--yes", broken, check=False).stderr
    assert own.dfs("-cat", "lesson/é.txt").stdout == "after\n"


@pytest.mark.slow
def test_up_returns_to_the_old_state_after_a_killed_restore(own, snapshot):
    command = [sys.executable, "-m", "hadoop_lab", "snapshot", "restore", "--yes", snapshot]
    with subprocess.Popen(command, env=own.env) as restoring:
        assert wait_until(lambda: any(own.home.storage.glob("namenode/before-restore*")), 60, 0.001)
        os.kill(restoring.pid, signal.SIGKILL)
    assert "cut short" in own.run("start-dfs.sh", check=False).stderr
    own.hlab("up")
    assert own.dfs("-cat", "lesson/é.txt").stdout == "after\n"


@pytest.mark.slow
def test_a_restore_undoes_an_experiment_and_brings_no_code(own, snapshot, tmp_path):
    choices = {"properties": {"mapred-site:mapreduce.map.env": "A=b c"}}
    handed = altered(snapshot, tmp_path, choices=choices, packages=["six", "--index-url=x"])
    said = own.hlab("snapshot", "restore", handed, input="y\n").stderr
    assert "hlab up -D 'mapreduce.map.env=A=b c'\n" in said and "hlab pip install six\n" in said
    assert own.home.setting("mapreduce.map.env") is None
    assert own.dfs("-cat", "lesson/é.txt").stdout == "before\n"
    assert not list(own.home.storage.rglob("before-restore*"))
    own.hlab("run", "wordcount", "lesson", "restored")
    assert (own.read_parts("restored"), own.findings()) == ([b"before\t1\n"], {})


@pytest.mark.slow
def test_a_class_gets_the_data_and_settings_on_its_own_ports_and_names(own, tmp_path):
    own.hlab("up", "--workers", "2", "-D", "dfs.blocksize=2m")
    try:
        own.hdfs.write("/user/teacher/data.txt", b"for the class\n")
        own.hdfs.rename(f"/user/{own.home.plan.user}", "/aside")
        own.hlab("snapshot", "save", tmp_path / "class.zip")
    finally:
        own.hdfs.delete(f"/user/{own.home.plan.user}")
        own.hdfs.rename("/aside", f"/user/{own.home.plan.user}")
        own.hlab("up", "--unset", "workers", "--unset", "dfs.blocksize")
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        student = Lab(f"{folder}/home")
        try:
            student.hlab("up", "--port-offset", free_offset())
            handed = altered(tmp_path / "class.zip", tmp_path, user="teacher")
            student.hlab("snapshot", "restore", "--yes", handed)
            assert student.dfs("-cat", "data.txt").stdout == "for the class\n"
            assert (student.home.plan.workers, student.home.setting("dfs.blocksize")) == (
                2,
                "2m",
            )
            assert student.findings() == {}
        finally:
            student.hlab("destroy", "--yes")
