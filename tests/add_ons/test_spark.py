import collections
import json
import re
import subprocess

import psutil
import pytest

from hadoop_lab.cluster.base.processes import PROCESS_MARK
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import guards, web

slow = pytest.mark.slow
TEXT = "to be or not to be\nZoë is not here\n"
COUNTS = sorted(collections.Counter(TEXT.split()).items())
COUNT = """
import json, os, sys, time
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("count").getOrCreate()
words = spark.sparkContext.textFile(sys.argv[1]).flatMap(str.split)
counts = words.map(lambda word: (word, 1)).reduceByKey(int.__add__)
counts.map(json.dumps).saveAsTextFile(sys.argv[2])
python = words.map(lambda word: sys.prefix).first()
print(json.dumps([spark.sparkContext.applicationId, python]), flush=True)
while os.path.exists("hold"):
    time.sleep(0.1)
spark.stop()
"""


@pytest.fixture
def counting(added, sh, tmp_path):
    (tmp_path / "count.py").write_text(COUNT)
    added.hdfs.write(f"{sh.folder}/in", TEXT.encode())
    return ["count.py", f"{sh.folder}/in", f"{sh.folder}/out"]


def counts(added, sh):
    lines = b"".join(added.read_parts(f"{sh.folder}/out")).splitlines()
    return sorted(tuple(json.loads(line)) for line in lines)


def application(added, name):
    return web.get_json(added.home, "resourcemanager", f"/ws/v1/cluster/apps/{name}")["app"]


def linked_page(added, name):
    with web.session() as client:
        return client.get(application(added, name)["trackingUrl"], timeout=60)


def sparks_ports(added, submitter):
    """By the main class of each JVM of a running application."""
    found = {}
    for process in psutil.process_iter(["cmdline", "environ"]):
        words, variables = process.info["cmdline"] or [""], process.info["environ"] or {}
        is_ours = process.pid == submitter or variables.get(PROCESS_MARK) == str(added.root)
        for word in words if is_ours and words[0].endswith("java") else ():
            if word.startswith("org.apache.spark.") and "History" not in word:
                listening = [it for it in process.net_connections() if it.status == "LISTEN"]
                found[word.rpartition(".")[2]] = [tuple(it.laddr) for it in listening]
    return found


def test_a_job_runs_on_yarn_with_guarded_ports_and_a_link_that_lasts(added, sh, counting, tmp_path):
    (hold := tmp_path / "hold").touch()
    pipes = {"stdout": subprocess.PIPE, "text": True}
    job = subprocess.Popen(["spark-submit", *counting], cwd=tmp_path, env=added.env, **pipes)
    try:
        name, python = json.loads(job.stdout.readline())
        assert python == str(added.home.overlay)
        assert "count - Spark Jobs" in linked_page(added, name).text
        assert added.hdfs.content(f".sparkStaging/{name}")["length"] < 1 << 20
        ports = sparks_ports(added, job.pid)
        assert len(ports["SparkSubmit"]) >= 4 and ports["YarnCoarseGrainedExecutorBackend"]
        request = guards._request("/jobs/")
        for address in (it for listed in ports.values() for it in listed):
            assert address[0] == "127.0.0.1"
            assert not guards._ask(address, request, source=guards.PROBE_ADDRESS), address
        page = "127.0.0.1", int(added.home.setting("spark.ui.port"))
        assert guards.REFUSAL in guards._ask(page, request)
    finally:
        hold.unlink()
        job.communicate()
    assert job.returncode == 0 and counts(added, sh) == COUNTS
    assert wait_until(lambda: application(added, name)["state"] == "FINISHED", 30)
    assert linked_page(added, name).url.startswith(added.home.url("sparkhistory"))
    # The history server looks for new logs every two seconds.
    assert wait_until(lambda: "count - Spark Jobs" in linked_page(added, name).text, 20, 0.5)
    assert list(tmp_path.iterdir()) == [tmp_path / "count.py"]


@slow
def test_cluster_mode(added, sh, counting):
    said = sh(f"spark-submit --deploy-mode cluster {' '.join(counting)}").stderr
    assert counts(added, sh) == COUNTS
    assert "final status: SUCCEEDED" in said


@slow
def test_the_shell_and_its_executors_have_the_packages_of_hlab_pip(added, sh):
    added.hlab("pip", "install", "inflection==0.5.1")
    try:
        line = "sc.parallelize(['mouse']).map(inflection.pluralize).collect(), sc.master"
        assert "(['mice'], 'yarn')" in sh("pyspark", input=f"import inflection\n{line}\n").stdout
    finally:
        added.hlab("pip", "uninstall", "inflection")


@slow
def test_plain_python_in_a_shell_from_before_the_add_on_is_on_yarn_too(added, sh, counting):
    name, _ = json.loads(sh(f"env -u SPARK_HOME python {' '.join(counting)}").stdout)
    assert name.startswith("application_") and counts(added, sh) == COUNTS


@slow
def test_spark_sql(added, sh):
    added.hdfs.write(f"{sh.folder}/in.csv", b"a,1\nb,2\na,4\n")
    query = "SELECT _c0, sum(int(_c1)) FROM csv.\\`$D/in.csv\\` GROUP BY 1 ORDER BY 1"
    assert sh(f'spark-sql -S -e "{query}"').stdout.splitlines()[-2:] == ["a\t5", "b\t2"]


@slow
def test_sparks_own_examples(added, sh):
    examples = '"$SPARK_HOME"/examples/src/main/python'
    added.hdfs.write(f"{sh.folder}/in", TEXT.encode())
    printed = sh(f"spark-submit {examples}/wordcount.py $D/in").stdout
    assert sorted(printed.splitlines()) == sorted(f"{word}: {n}" for word, n in COUNTS)
    roughly = re.search(r"Pi is roughly (\S+)", sh(f"spark-submit {examples}/pi.py 4").stdout)
    assert 3.1 < float(roughly[1]) < 3.2


@slow
def test_a_failure_shows_the_users_line_and_fails_the_command(sh, tmp_path):
    job = "import pyspark\npyspark.SparkContext().parallelize([0]).map(lambda n: 1 / n).collect()\n"
    (tmp_path / "job.py").write_text(job)
    ended = sh("spark-submit job.py", check=False)
    assert ended.returncode and "ZeroDivisionError" in ended.stdout and "line 2" in ended.stdout
