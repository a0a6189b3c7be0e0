"""A run that is interrupted, killed or out of room leaves nothing behind."""

import contextlib
import os
import re
import signal
import subprocess
import sys

import psutil
import pytest

from hadoop_lab.cluster.base.waiting import wait_until
from tests.jobkit import SUM, WORDS, write_job
from tests.support import run

SLEEPS = WORDS.replace("word, 1", "word, [print('mapping', flush=True), time.sleep(200)]")


@contextlib.contextmanager
def started(lab, *words, **options):
    with subprocess.Popen(
        [sys.executable, "-m", "hadoop_lab", "run", *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        **{"env": lab.env} | options,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def mapping(lab, tmp_path):
    """Starts a job that would replace an output, and waits until its mapper runs."""
    folder = lab.new_folder()
    for name in ("in", "out/_SUCCESS"):
        lab.hdfs.write(f"{folder}/{name}", b"a")
    words = ["--overwrite", write_job(tmp_path, "import time", SLEEPS), f"{folder}/in"]

    @contextlib.contextmanager
    def start(**variables):
        with started(lab, *words, f"{folder}/out", env=lab.env | variables) as process:
            application = re.search(r"application_\w+", process.stderr.readline())[0]
            assert "map 0%" in process.stderr.readline()
            yield process
        assert (
            "Final-State : KILLED" in lab.run("yarn", "application", "-status", application).stdout
        )
        assert lab.hdfs.list(folder) == ["in", "out"]
        assert lab.hdfs.list(f"{folder}/out") == ["_SUCCESS"]
        assert not os.listdir(lab.home.tmp / "runs")

    return start


def test_ctrl_c_kills_the_application_and_keeps_the_old_output(mapping):
    with mapping() as process:
        os.killpg(process.pid, signal.SIGINT)
        assert "Interrupted" in process.stderr.read()


def test_a_run_clears_up_after_the_resident_client_is_killed(lab, mapping):
    with mapping() as process:
        os.kill(lab.daemon_pid("client"), signal.SIGKILL)
        assert "the job is stopped" in process.stderr.read()
        assert process.wait() == 1


def test_the_next_run_clears_up_after_one_that_was_killed_with_its_client(mapping, run_job):
    with mapping(HLAB_RESIDENT="0") as process:
        for victim in (*psutil.Process(process.pid).children(), process):
            victim.send_signal(signal.SIGSTOP)
        for victim in (*psutil.Process(process.pid).children(), process):
            victim.kill()
        process.wait()
        assert run_job("wordcount", "a", on_cluster=True).lines == ["a\t1"]


def test_a_killed_local_run_leaves_no_process_and_is_swept(installed, tmp_path):
    (folder := tmp_path / "data").mkdir()
    (folder / "in").write_text("a")
    job = write_job(tmp_path, "import time", SLEEPS)
    with started(installed, "--local", job, "in", "out", cwd=folder) as process:
        assert process.stdout.readline() == "mapping\n"
        tasks = psutil.Process(process.pid).children(recursive=True)
        installed.hlab("run", "--local", "wordcount", "in", "other", cwd=folder)
        assert len(list(folder.glob("_hlab-*"))) == 1  # a live run's is left alone

    def has_ended(task):
        with contextlib.suppress(psutil.NoSuchProcess):
            return task.status() == psutil.STATUS_ZOMBIE
        return True

    assert wait_until(lambda: all(map(has_ended, tasks)), 20)
    installed.hlab("run", "--local", "wordcount", "in", "out", cwd=folder)
    assert sorted(os.listdir(folder)) == ["in", "other", "out"]
    assert not os.listdir(installed.home.tmp / "runs")


MANY = WORDS.replace("in context.value.split()", "in map(str, range(300_000))")
STEPS = "def steps(job): job.write_records([(n, n) for n in range(300_000)])"


@pytest.mark.skipif(os.geteuid(), reason="mounting a small disk needs root")
@pytest.mark.parametrize("parts", [[MANY], [MANY, SUM], [STEPS]], ids=["output", "sort", "steps"])
def test_a_full_disk_under_local_is_named_with_its_folder(installed, tmp_path, parts):
    (disk := tmp_path / "disk").mkdir()
    (tmp_path / "in").write_text("a")
    script = 'mount -t tmpfs -o size=256k none "$0" && { "$@"; echo "$? left: $(ls -A "$0")"; }'
    words = [sys.executable, "-m", "hadoop_lab", "run", "--local", write_job(tmp_path, *parts)]
    isolated = ["unshare", "--mount", "sh", "-c", script, disk]
    ended = run(*isolated, *words, tmp_path / "in", disk / "out", env=installed.env)
    assert ended.stdout == "1 left: \n" and "Traceback" not in ended.stderr
    assert f"Cannot write in {disk}: No space left on device" in ended.stderr
