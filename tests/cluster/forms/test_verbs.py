"""What users type gives the same result on every form of cluster. The tests run in order."""

import json
import random
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from hadoop_lab.cluster.install import add_ons
from tests import forms
from tests.jobkit import SUM, WORDS, write_job

slow = pytest.mark.slow
NOISE = random.Random(1).randbytes(3_000_000)
COUNTS = "be\t2\nnot\t1\nor\t1\nto\t2\n"
WAITS = """
import time
from pydoop.mapreduce import api, pipes

class Waits(api.Mapper):
    def map(self, context):
        time.sleep(300)

def __main__():
    pipes.run_task(pipes.Factory(Waits))
"""
VISIT = """
import sys
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node.web import session

page = lambda: session().get(sys.argv[1], headers={"Accept": "application/json"}).text
print(page() if wait_until(lambda: page().startswith('{"info"'), 40, 0.3) else "")
"""


@pytest.fixture(scope="module", params=forms.NAMES)
def form(request, cache):
    yield from forms.cluster(request.param)


@pytest.fixture
def sh(form, tmp_path):
    (tmp_path / "my text.txt").write_text("to be or not to be\n")
    return form.shell(tmp_path)


def status(form):
    return json.loads(form.hlab("status", "--json", check=False).stdout)


def named(form, kind):
    return [name for name in status(form)["daemons"] if name.startswith(kind)]


def starts(form, daemon):
    return form.hlab("logs", daemon).stdout.count("STARTUP_MSG: Starting")


def test_up_means_usable(form):
    assert status(form)["usable"]
    assert form.findings() == {}


def test_files_go_in_and_come_back(sh, tmp_path):
    (tmp_path / "noise").write_bytes(NOISE)
    sh('hdfs dfs -put "my text.txt" text; hdfs dfs -put noise; hdfs dfs -get noise copy')
    assert (tmp_path / "copy").read_bytes() == NOISE
    assert "my text.txt" in sh(f"hdfs dfs -ls file:{tmp_path}").stdout


def test_a_job_runs_on_the_cluster_and_locally(sh, tmp_path):
    sh("hlab new mine; hlab run mine text counts; hlab run --local mine my*.txt here")
    assert sh("hdfs dfs -cat 'counts/part-*'").stdout == COUNTS
    assert (tmp_path / "here" / "part-r-00000").read_text() == COUNTS


def test_a_running_jobs_link_leads_to_its_own_page(form, tmp_path):
    (tmp_path / "waits.py").write_text(WAITS)
    command = form.command("hlab", "run", "waits.py", "text", "never")
    options = {"cwd": tmp_path, "env": form.env, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **options) as job:
        try:
            name = next(it for line in job.stderr for it in re.findall(r"application_\w+", line))
            page = f"{status(form)['pages']['resourcemanager']}/proxy/{name}/ws/v1/mapreduce/info"
            assert name in form.run(sys.executable, "-c", VISIT, page).stdout
        finally:
            job.terminate()


def test_a_log_can_be_followed(form):
    command = form.command(sys.executable, "-m", "hadoop_lab", "logs", "-f", "-n1", "namenode")
    with subprocess.Popen(
        command,
        env=form.env,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as following:
        try:
            assert following.stdout.readline()
            form.dfs("-put", "-", "written-later", input="x")
            assert any("written-later" in line for line in following.stdout)
        finally:
            following.send_signal(signal.SIGINT)
    assert following.returncode == 130


@pytest.mark.parametrize(
    "form",
    [pytest.param(it, marks=[slow] * (it == "ssh")) for it in forms.NAMES],
    indirect=True,
    scope="module",
)
def test_growing_copies_the_blocks(form):
    form.resize(2)
    assert ", ".join(named(form, "datanode")) in form.hlab("blocks", "noise").stdout
    assert len(status(form)["nodemanagers"]) == 2


def test_down_and_up_keep_the_data(form):
    form.hlab("down")
    assert {it["state"] for it in status(form)["daemons"].values()} == {"stopped"}
    assert "hlab up" in form.dfs("-ls", check=False).stderr
    assert list(form.findings()) == ["down"]
    form.hlab("up")
    assert form.dfs("-cat", "noise", text=False).stdout == NOISE


@slow
def test_the_sbin_scripts_reach_every_node(form, sh):
    last = named(form, "datanode")[-1]
    assert sh(f"hadoop-daemon.sh stop {last}").stdout == f"{last}: stopped\n"
    assert f"{last} is stopped" in form.findings()["daemon"]
    assert f"{last}: started" in sh("start-dfs.sh").stdout
    sh("stop-yarn.sh")
    states = {name: it["state"] for name, it in status(form)["daemons"].items()}
    assert {states[name] for name in named(form, "nodemanager")} == {"stopped"}
    assert states["namenode"] == "running"
    sh("start-yarn.sh")
    assert status(form)["usable"]


@slow
def test_a_hand_edit_is_saved_and_restarts_only_its_readers(form, sh):
    file, name = form.home.conf / "hdfs-site.xml", "dfs.datanode.handler.count"
    added = f"<property><name>{name}</name><value>7</value></property></configuration>"
    before = {it: starts(form, it) for it in ("namenode", *named(form, "datanode"))}
    file.write_text(file.read_text().replace("</configuration>", added))
    assert "edits" in form.findings()
    assert f"Saved your edit: {name}=7" in form.hlab("up").stderr
    assert {it: starts(form, it) - count for it, count in before.items()} == {
        it: int(it != "namenode") for it in before
    }
    assert sh(f"hdfs getconf -confKey {name}").stdout == "7\n"


@slow
def test_java_streaming_and_pytest_work_from_the_users_shell(sh, tmp_path):
    sh("hlab new java --from java-wordcount; hlab new mine; pytest -q mine")
    sh('cd java; javac -cp "$(hadoop classpath)" WordCount.java; jar cf wc.jar *.class')
    sh("hadoop jar java/wc.jar WordCount text by-java")
    assert sh("hdfs dfs -cat 'by-java/part-*'").stdout == COUNTS
    (tmp_path / "up.py").write_text("import sys\nprint(sys.stdin.read().upper().strip())\n")
    sh("mapred streaming -files up.py -mapper up.py -numReduceTasks 0 -input text -output up")
    assert "TO BE OR NOT TO BE" in sh("hdfs dfs -cat 'up/part-*'").stdout


@slow
def test_pyarrow_is_fetched_for_every_node_when_a_job_first_needs_it(form, sh, cache, tmp_path):
    # These nodes have no network, so a folder stands for the index.
    add_ons.fetch(cache, "pyarrow")
    shutil.copy(*cache.add_on_wheels("pyarrow").glob("*.whl"), tmp_path)
    keep = "import shutil, sys; print(shutil.copy(sys.argv[1], sys.prefix + '/../tmp'))"
    wheel = sh(f'python -c "{keep}" pyarrow-*.whl; rm pyarrow-*.whl').stdout.strip()
    index = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": Path(wheel).parent.as_uri()}
    steps = "def steps(j): j.write(j.step(j.input, Mapper, Reducer), flow.Parquet(COLUMNS))"
    job = write_job(tmp_path, WORDS, SUM, "COLUMNS = {'word': str, 'count': int}", steps)
    said = sh(f"hlab run --queue default {job} text /tmp/table", env=index).stderr
    assert "Fetching pyarrow" in said
    shown = "import pyarrow.parquet as p; print(p.read_table('hdfs:///tmp/table').to_pydict())"
    assert "'word': ['be', 'not', 'or', 'to']" in sh(f'python -c "{shown}"').stdout


@slow
def test_the_fair_schedulers_queues_reach_the_master(form, sh):
    scheduler = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler"
    form.hlab("up", f"-Dyarn.resourcemanager.scheduler.class={scheduler}")
    try:
        queues = '<allocations><queue name="staff"/></allocations>'
        (form.home.conf / "fair-scheduler.xml").write_text(queues)
        sh("hlab up && yarn rmadmin -refreshQueues; hlab run --queue staff wc text in-a-queue")
    finally:
        form.hlab("up", "--unset=yarn.resourcemanager.scheduler.class")


@slow
def test_an_added_package_reaches_the_tasks_and_a_report_shows_them(form, sh, tmp_path):
    with zipfile.ZipFile(tmp_path / "shout-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("shout.py", "WORD = 'loud'\n")
        wheel.writestr(
            "shout-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: shout\nVersion: 1"
        )
        wheel.writestr("shout-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("shout-1.dist-info/RECORD", "")
    sh("hlab pip install ./*.whl; hlab new loud")
    job = tmp_path / "loud" / "job.py"
    job.write_text(job.read_text().replace("(word, 1)", "(__import__('shout').WORD, 1)"))
    application = re.search(r"application_\d+_\d+", sh("hlab run loud text loud").stderr)[0]
    assert sh("hdfs dfs -cat 'loud/part-*'").stdout == "loud\t6\n"
    assert "syslog" in sh(f"hlab logs {application}").stdout
    report = Path(tmp_path, sh("hlab report").stdout.strip()).read_text()
    assert application.removeprefix("application") in report


@slow
def test_submissions_are_graded(sh, tmp_path):
    sh("mkdir class; hlab new class/right; hlab new class/wrong")
    job = tmp_path / "class" / "wrong" / "job.py"
    job.write_text(job.read_text().replace("(word, 1)", "(word, 2)"))
    (tmp_path / "expected").write_text(COUNTS)
    rows = sh("hlab check class my*.txt --expect expected", check=False).stdout.splitlines()
    assert [row.split(",")[:2] for row in rows[1:]] == [["right", "pass"], ["wrong", "wrong"]]


@pytest.fixture(scope="module")
def snapshots():
    """One from each form so far."""
    return []


@slow
def test_a_snapshot_restores_here_and_in_the_next_form(form, sh, snapshots, tmp_path):
    sh(f"echo {len(snapshots)} | hdfs dfs -put -f - maker; hlab snapshot save {tmp_path}/saved.zip")
    snapshots.append(tmp_path / "saved.zip")
    sh("hdfs dfs -rm -skipTrash noise; hdfs dfs -touchz later")
    maker = max(0, len(snapshots) - 2)
    form.hlab("snapshot", "restore", "--yes", snapshots[maker])
    assert form.dfs("-cat", "maker").stdout == f"{maker}\n"
    assert form.dfs("-cat", "noise", text=False).stdout == NOISE
    assert form.dfs("-test", "-e", "later", check=False).returncode == 1
    assert form.findings() == {}


@slow
def test_shrinking_loses_no_block(form):
    form.resize(1)
    report = form.run("hdfs", "fsck", "/").stdout
    assert "is HEALTHY" in report and re.search(r"Under-replicated blocks:\s+0 ", report)
    assert form.dfs("-cat", "noise", text=False).stdout == NOISE


@slow
def test_a_drill_runs_beside_the_cluster(form):
    form.hlab("down")  # which leaves the cores to the drill
    try:
        form.hlab("drill", "start", "corrupt-replica")
        assert "still corrupt" in form.hlab("drill", "check", check=False).stdout
        form.hlab("drill", "undo")
        assert "Fixed" in form.hlab("drill", "check").stdout
    finally:
        form.hlab("drill", "undo", "--destroy")


def test_destroy_leaves_nothing(form):
    form.hlab("destroy", "--yes")
    assert not form.root.exists()
