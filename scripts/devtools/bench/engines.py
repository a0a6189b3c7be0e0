"""Hive, Pig and Spark: the cases, and each set up on stock Hadoop as its manual says."""

import shlex
from pathlib import Path

from devtools.bench.contender import Command
from devtools.bench.stock import Stock
from devtools.bench.trial import Trial
from hadoop_lab.cluster.base.cache import LAB_JAR, Cache

NAMES = ("hive", "pig", "spark")
JOBS = Path(__file__).with_name("jobs")
# The metastore is the manual's: Derby, in the working folder. Its schema holds no version, and the
# jar for asynchronous logs is not in the lock.
HIVE_SITE = """<configuration>
<property><name>hive.metastore.schema.verification</name><value>false</value></property>
<property><name>hive.async.log.enabled</name><value>false</value></property>
</configuration>"""


class StockWithEngines(Stock):
    """It has a history server, for which Pig would wait minutes after each job."""

    def __init__(self, root: Path) -> None:
        self.spark_home = Cache().add_on("spark") / "python" / "pyspark"
        super().__init__(root)
        self.daemons.append(["historyserver"])
        cache = self.plain.cache
        hive, pig = cache.add_on("hive"), cache.add_on("pig")
        (self.plain.conf / "hive-site.xml").write_text(HIVE_SITE)
        variables = {"HADOOP_CLASSPATH": f"{hive}/lib/*", "HADOOP_USER_CLASSPATH_FIRST": "true"}
        # The verifier would look for Ant, which the lock leaves out. This favours stock.
        variables["JAVA_TOOL_OPTIONS"] = "-Xverify:none"
        self._write_script("hive", variables, ["org.apache.hadoop.hive.cli.CliDriver"])
        self._write_script("pig", {"HADOOP_CLASSPATH": f"{pig}/lib/*"}, ["org.apache.pig.Main"])
        (self.hadoop / "bin" / "spark-submit").symlink_to(self.spark_home / "bin" / "spark-submit")
        # In place of schematool, whose SQL is not among Hive's jars.
        tools = f"HADOOP_CLASSPATH={hive}/*:{hive}/lib/*:{cache.java / LAB_JAR}"
        self.run(["env", "-C", root, tools, "hadoop", "hlab.hive.Database", "create", root])

    def environment(self) -> dict[str, str]:
        python = self.plain.cache.runtime / "bin" / "python"
        spark = {"SPARK_HOME": str(self.spark_home), "PYSPARK_PYTHON": str(python)}
        return super().environment() | spark

    def _write_script(self, name: str, variables: dict[str, str], words: list[str]) -> None:
        assignments = (f"{variable}={value}" for variable, value in variables.items())
        command = shlex.join(["env", "-C", str(self.root), *assignments, "hadoop", *words])
        (script := self.hadoop / "bin" / name).write_text(f'#!/bin/bash\nexec {command} "$@"\n')
        script.chmod(0o755)


def hive_queries(trial: Trial) -> float:
    trial.uploaded("shop")
    trial.cluster.run(["hive", "-f", JOBS / "tables.sql"])
    rows = trial.inputs.folder / "rows"
    seconds = trial.seconds_for(["bash", "-c", 'hive -f "$0" > "$1"', JOBS / "queries.sql", rows])
    trial.note_records("shop queries", [rows])
    return seconds


def pig_command(trial: Trial, source: str, target: str) -> Command:
    return ["pig", "-param", f"IN={source}", "-param", f"OUT={target}", JOBS / "regions.pig"]


def spark_command(trial: Trial, source: str, target: str) -> Command:
    return ["spark-submit", "--master", "yarn", JOBS / "count_spark.py", source, target]
