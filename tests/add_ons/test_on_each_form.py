"""The add-ons join a cluster of any form, and leave it with no loss. The tests run in order."""

import json
import sys

import pytest

from hadoop_lab.cluster.plan import add_ons
from tests import forms

pytestmark = pytest.mark.slow
EVERY = list(add_ons.known())
TOTALS = ["a\t5", "b\t2"]
SUM = """
import sys
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("sum").getOrCreate()
pairs = spark.sparkContext.textFile("rows").map(lambda line: line.split(","))
totals = pairs.mapValues(int).reduceByKey(int.__add__, 1).map(lambda pair: "%s\\t%d" % pair)
totals.saveAsTextFile(sys.argv[1])
print(spark.sparkContext.applicationId)
spark.stop()
"""
FOLLOW = """
import sys, time, requests

session = requests.Session()
session.trust_env = False
for _ in range(100):
    app = session.get(f"{sys.argv[1]}/ws/v1/cluster/apps/{sys.argv[2]}").json()["app"]
    if app["state"] == "FINISHED" and session.get(app["trackingUrl"]).ok:
        break
    time.sleep(0.3)
print(session.get(app["trackingUrl"]).text)
"""
PIG = """
rows = LOAD 'rows' USING PigStorage(',') AS (k:chararray, n:int);
totals = FOREACH (GROUP rows BY k) GENERATE group, SUM(rows.n);
STORE totals INTO 'by-pig';
"""
ASK_HIVE = "hive -S -e 'SELECT k, sum(n) FROM kept GROUP BY k'"


@pytest.fixture(scope="module", params=forms.NAMES)
def form(request, cache):
    for made in forms.cluster(request.param):
        made.run("hdfs", "dfs", "-put", "-", "rows", input="a,1\nb,2\na,4\n")
        made.hlab("up", *(f"--with={name}" for name in EVERY))
        yield made


@pytest.fixture
def sh(form, tmp_path):
    return form.shell(tmp_path)


def lines(ended):
    return sorted(ended.stdout.splitlines())


def status(form):
    return json.loads(form.hlab("status", "--json").stdout)


def test_their_daemons_are_in_status_and_logs(form):
    for name in add_ons.daemons_of(EVERY):
        assert status(form)["daemons"][name]["state"] == "running"
        assert form.hlab("logs", name).stdout


def test_spark_in_both_modes_and_the_link_afterwards(form, sh, tmp_path):
    (tmp_path / "sum.py").write_text(SUM)
    application = sh("spark-submit sum.py client").stdout.strip()
    sh("spark-submit --deploy-mode cluster sum.py cluster")
    for mode in ("client", "cluster"):
        assert lines(sh(f"hdfs dfs -cat '{mode}/part-*'")) == TOTALS
    yarn = status(form)["pages"]["resourcemanager"]
    assert "sum - Spark Jobs" in form.run(sys.executable, "-c", FOLLOW, yarn, application).stdout


def test_pig(sh, tmp_path):
    (tmp_path / "sum.pig").write_text(PIG)
    sh("pig sum.pig")
    assert lines(sh("hdfs dfs -cat 'by-pig/part-*'")) == TOTALS


def test_hive_and_spark_share_a_table(sh, tmp_path):
    (tmp_path / "rows.csv").write_text("a,1\nb,2\na,4\n")
    (tmp_path / "load.sql").write_text(
        "CREATE TABLE kept (k STRING, n INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';\n"
        "LOAD DATA LOCAL INPATH 'rows.csv' INTO TABLE kept;\n"
    )
    sh("hive -f load.sql")
    assert lines(sh(ASK_HIVE)) == TOTALS
    by_spark = sh("spark-sql --master local -S -e 'SELECT k, sum(n) FROM kept GROUP BY k'")
    assert lines(by_spark) == TOTALS


def test_a_snapshot_brings_back_the_add_ons_and_their_tables(form, sh, tmp_path):
    form.hlab("snapshot", "save", tmp_path / "saved.zip")
    sh("hive -e 'DROP TABLE kept'")
    form.hlab("snapshot", "restore", "--yes", tmp_path / "saved.zip")
    assert lines(sh(ASK_HIVE)) == TOTALS


def test_without_loses_nothing(form, sh):
    form.hlab("up", *(f"--without={name}" for name in EVERY))
    assert status(form)["daemons"].keys().isdisjoint(add_ons.daemons_of(EVERY))
    assert sh("command -v spark-submit hive pig", check=False).stdout == ""
    assert not list(form.home.conf.glob("hive-site.xml"))
    form.hlab("up", *(f"--with={name}" for name in EVERY))
    assert lines(sh(ASK_HIVE)) == TOTALS
    assert form.findings() == {}
