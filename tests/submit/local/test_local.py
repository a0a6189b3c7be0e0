import os
import random
import sys

import psutil
import pytest

from hadoop_lab.cluster.base import hardware
from hadoop_lab.submit.local import sorting
from tests.jobkit import SUM, WORDS, write_job


def test_sorting_spills_and_merges_in_several_passes(tmp_path):
    chance = random.Random(0)
    pairs = [(chance.randbytes(2), b"%d" % n) for n in range(3000)]
    sorter = sorting.Sorter(tmp_path, "map", budget=2000)
    for key, value in pairs:
        sorter.add([0], [key], [value])
    sorter.spill()
    assert len(os.listdir(tmp_path / "0")) > 128
    flat = [item for batch in sorting.merged(tmp_path, 0) for item in batch]
    assert list(zip(flat[::2], flat[1::2], strict=True)) == sorted(pairs, key=lambda pair: pair[0])


@pytest.mark.skipif(hardware.cores() < 2, reason="needs two cores")
@pytest.mark.parametrize("fails", [False, True])
def test_a_large_jobs_tasks_run_side_by_side_and_end_together(installed, tmp_path, fails):
    mapper = f"""
    import os, time
    class Mapper(api.Mapper):
        def map(self, context):
            name = context.value[0]
            os.makedirs(f"{tmp_path}/meeting/{{name}}/{{os.getpid()}}", exist_ok=True)
            while len(os.listdir("{tmp_path}/meeting")) < 2 or ({fails} and name == "a"):
                time.sleep(0.01)
            context.emit(name, 1 // (not {fails}))
    """
    for name in "ab":
        (tmp_path / name).write_text(f"{name * 1_000_000}\n" * 20)
    job = write_job(tmp_path, mapper, SUM)
    ended = installed.hlab("run", "--local", job, "[ab]", "out", cwd=tmp_path, check=not fails)
    if fails:
        assert "ZeroDivisionError" in ended.stderr
        assert not any(psutil.pid_exists(int(it.name)) for it in tmp_path.glob("meeting/*/*"))
    else:
        assert (tmp_path / "out" / "part-r-00000").read_text() == "a\t20\nb\t20\n"


def test_print_and_breakpoint_reach_the_console_without_a_jvm(installed, tmp_path):
    mapper = """
    import psutil
    class Mapper(api.Mapper):
        def map(self, context):
            family = psutil.Process().parent().children(recursive=True)
            print("processes:", len(family), "jvm:", "libjvm" in open("/proc/self/maps").read())
            breakpoint()
            context.emit(context.value, 1)
    """
    (tmp_path / "in").write_text("hello\n")
    job = write_job(tmp_path, mapper)
    typed = "p context.value.upper()\nc\n"
    ended = installed.hlab("run", "--local", job, "in", "out", cwd=tmp_path, input=typed)
    assert "processes: 1 jvm: False" in ended.stdout and "'HELLO'" in ended.stdout
    assert sorted(os.listdir(tmp_path / "out")) == ["_SUCCESS", "part-m-00000"]


@pytest.mark.parametrize(
    "setting",
    [
        "mapreduce.job.inputformat.class=org.example.Format",
        "mapred.output.key.comparator.class=org.example.Format",
        "mapreduce.input.pathFilter.class=org.example.Format",
    ],
)
def test_java_classes_are_refused_by_name(installed, tmp_path, setting):
    (tmp_path / "in").write_text("a")
    words = ["run", "--local", "-D", setting, "wordcount", "in", "out"]
    ended = installed.hlab(*words, cwd=tmp_path, check=False)
    assert ended.returncode == 2 and "org.example.Format needs Java" in ended.stderr
    assert os.listdir(tmp_path) == ["in"]


def test_the_plug_in_works_in_another_project(lab, tmp_path):
    folder = write_job(tmp_path, WORDS, SUM).parent
    (folder / "test_job.py").write_text(
        "def test_it(run_job, cluster):\n"
        "    result = run_job('job.py', ['b a b'])\n"
        "    assert result.records == [('a', '1'), ('b', '2')]\n"
        "    assert 'application_' in result.console\n"
        "    assert cluster.hdfs.status('/')['type'] == 'DIRECTORY'\n"
    )
    assert "1 passed" in lab.run("pytest", "--on-cluster", cwd=folder).stdout


@pytest.mark.slow
def test_the_cluster_fixture_makes_and_destroys_a_cluster(lab, tmp_path):
    (tmp_path / "test_it.py").write_text(
        "def test_it(cluster):\n"
        "    cluster.hdfs.write('a', b'hello')\n"
        "    assert cluster.run('hdfs', 'dfs', '-cat', 'a').stdout == 'hello'\n"
        "    open('home', 'w').write(str(cluster.home.root))\n"
    )
    words = [sys.executable, "-m", "pytest", "-p", "hadoop_lab.local.pytest_plugin"]
    lab.run(*words, cwd=tmp_path, env={"HLAB_HOME": str(tmp_path / "none")})
    assert not os.path.exists((tmp_path / "home").read_text())


def test_the_tasks_helper_ends_although_it_overlooks_the_signal(installed, tmp_path):
    program = """
import pathlib, signal
from hadoop_lab.submit.local.runner import Runner
signal.signal(signal.SIGTERM, signal.SIG_IGN)
Runner({}, pathlib.Path()).close()
print("closed")
"""
    assert installed.run("python", "-c", program, cwd=tmp_path, timeout=60).stdout == "closed\n"
