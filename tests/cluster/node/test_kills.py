"""kill -9, and what is left afterwards."""

import os
import re
import signal
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from devtools.soak import rounds
from devtools.soak.victim import Victim
from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.base.processes import cluster_pids
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import applications, leases, web
from hadoop_lab.cluster.node.supervisor import Supervisor
from tests.support import Lab, run

WRITER = """
import sys, pydoop.hdfs
file = pydoop.hdfs.open(sys.argv[1], "wb")
file.write(bytes(200_000))
file.flush()
print("written", flush=True)
sys.stdin.readline()
file.close()
"""


@pytest.fixture(scope="module")
def victim(own, cache):
    rounds.prepare(made := Victim(own.root, own.port_offset, cache.root))
    return made


@pytest.mark.parametrize(
    ("kind", "seed"),
    [
        ("writes", 1),
        ("job", 2),
        ("job", 3),
        ("restart", 4),
        pytest.param("format", 5, marks=pytest.mark.slow),
        pytest.param("install", 6, marks=pytest.mark.slow),
    ],
)
def test_a_round_of_the_soak(victim, kind, seed):
    assert "during" in rounds.play(victim, seed, kind)


def test_rm_goes_to_the_trash(lab):
    lab.hdfs.write(path := f"{lab.new_folder()}/file", b"oops")
    lab.dfs("-rm", path)
    assert lab.dfs("-cat", f".Trash/Current/user/{lab.home.plan.user}/{path}").stdout == "oops"


def test_up_closes_a_dead_writers_file_and_spares_a_live_ones(own):
    def start(name):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": own.env}
        writer = subprocess.Popen(["python", "-c", WRITER, name], **pipes)
        assert writer.stdout.readline() == b"written\n"
        return writer

    with start("live") as live, start("dead") as dead:
        written = own.home.storage.glob  # Pydoop's flush does not wait for the DataNode
        assert wait_until(
            lambda: sum(it.stat().st_size for it in written("**/rbw/*")) > 380_000, 30
        )
        dead.kill()
        assert wait_until(lambda: leases.abandoned(own.home), 20)
        assert "/dead open" in own.findings()["open-files"]
        own.hlab("up")
        # Not the NameNode's count of open files, which its metrics cache.
        listed = own.run("hdfs", "dfsadmin", "-listOpenFiles").stdout
        assert re.findall(r"/([^/\s]+)$", listed, re.MULTILINE) == ["live"]
        assert own.hdfs.status("dead")["length"] > 100_000
        live.communicate(b"\n")
    assert (live.returncode, own.hdfs.status("live")["length"]) == (0, 200_000)


def start_sleeping_job(own):
    options = ["-background", "-mapper", "sleep 300", "-input", "kept"]
    said = own.run("mapred", "streaming", *options, "-output", f"{own.new_folder()}/out").stderr
    assert wait_until(lambda: applications.unfinished(own.home)[0]["state"] == "RUNNING", 60)
    return re.search(r"application_\d+_\d+", said)[0]


def test_down_ends_jobs_for_good_and_history_is_kept_while_commands_take_turns(own):
    finished = re.search(r"_\d+_\d+", own.hlab("run", "wordcount", "kept", "history").stderr)[0]
    sleeping = start_sleeping_job(own)
    with ThreadPoolExecutor() as pool:
        list(pool.map(own.hlab, ["down", "up", "down", "up"]))
    own.hlab("up")
    listed = web.get_json(own.home, "resourcemanager", "/ws/v1/cluster/apps")["apps"]["app"]
    states = {app["id"]: app["finalStatus"] for app in listed}
    assert (states[f"application{finished}"], states[sleeping]) == ("SUCCEEDED", "KILLED")
    job = web.get_json(own.home, "historyserver", f"/ws/v1/history/mapreduce/jobs/job{finished}")
    assert job["job"]["state"] == "SUCCEEDED"
    assert own.findings() == {}


@pytest.mark.slow
def test_stale_pids_get_no_stranger_killed(own):
    """As after a power cut, when the pids on disk have gone to other programs."""
    application = start_sleeping_job(own)
    for pid in cluster_pids(own.root):
        os.kill(pid, signal.SIGKILL)
    with subprocess.Popen(["sleep", "300"], start_new_session=True) as stranger:
        try:
            files = [own.home.run / "supervisor.pid", *own.home.yarn.rglob("container_*.pid")]
            assert len(files) > 1
            for file in files:
                file.write_text(f"{stranger.pid}\n")
            own.hlab("up")
            own.run("yarn", "application", "-kill", application)
            own.hlab("down")
            assert stranger.poll() is None
        finally:
            stranger.kill()
    own.hlab("up")


def test_a_daemon_is_restarted_but_not_for_ever(own):
    supervisor, name, pids = Supervisor(own.home), "secondarynamenode", set()
    while len(pids) < 10 and supervisor.processes()[name].state != "FATAL":
        if pid := supervisor.processes()[name].pid:
            pids.add(pid)
            os.kill(pid, signal.SIGKILL)
            assert wait_until(lambda: supervisor.processes()[name].pid not in pids, 10)
    assert 2 <= len(pids) <= 5
    assert "secondarynamenode is dead" in own.findings()["daemon"]
    assert own.findings("--fix") == {}


def test_a_checkpoint_is_made(own):
    before = set((own.home.storage / "checkpoint").glob("current/fsimage_*"))
    own.run("hadoop-daemon.sh", "stop", "secondarynamenode")
    own.run("hdfs", "secondarynamenode", "-checkpoint", "force")
    own.run("hadoop-daemon.sh", "start", "secondarynamenode")
    assert set((own.home.storage / "checkpoint").glob("current/fsimage_*")) - before


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="only root can mount a small disk")
def test_a_full_disk_is_named_and_recovered_from(cache, tmp_path):
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as disk:
        run("mount", "-t", "tmpfs", "-o", "size=700m", "none", disk)
        small, filler = Lab(f"{disk}/home"), Path(disk, "filler")
        try:
            small.hlab("up", "--port-offset", free_offset())
            small.hdfs.write("kept", b"kept\n")
            with (tmp_path / "large").open("wb") as large:
                large.truncate(600 << 20)
            assert "too full" in small.dfs("-put", large.name, "large", check=False).stderr
            assert (
                "No space" in run("dd", "if=/dev/zero", f"of={filler}", "bs=1M", check=False).stderr
            )
            assert wait_until(lambda: {"safe-mode", "unhealthy"} <= set(small.findings()), 60)
            assert "too full" in small.findings()["disk-full"]
            assert "too full" in small.dfs("-put", __file__, "file", check=False).stderr
            assert "too full" in small.hlab("run", "wordcount", "kept", "out", check=False).stderr
            assert "MB free" in small.hlab("up", check=False).stderr
            filler.unlink()
            small.hlab("up")
            small.hlab("run", "wordcount", "kept", "out")
            assert (small.read_parts("out"), small.findings()) == ([b"kept\t1\n"], {})
        finally:
            filler.unlink(missing_ok=True)
            small.hlab("destroy", "--yes")
            run("umount", "--lazy", disk)
