"""Spark's launchers hand over to its own scripts, with the node's address and the guards."""

import os
import shlex

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands import add_ons, readiness

HISTORY_SERVER = "org.apache.spark.deploy.history.HistoryServer"
ASKS_ONLY = {"-h", "--help", "--version"}


def run(home: Home, script: str, arguments: list[str]) -> None:
    spark_home = home.add_ons / "spark" / "libexec"
    defaults = {
        "SPARK_LOCAL_IP": home.plan.address,
        "SPARK_LOCAL_HOSTNAME": home.plan.address,
        # Every node's Python has PySpark. With nothing here, each job would upload it.
        "PYSPARK_ARCHIVES_PATH": "local:/HADOOP_HOME/../add-ons/spark/python",
    }
    os.environ.update(defaults | os.environ, SPARK_HOME=str(spark_home), LC_ALL="C.UTF-8")
    _add_options("SPARK_LAUNCHER_OPTS", home.plan.jvm_options)
    if script == "spark-daemon":
        add_ons.await_hdfs(home)
        options = add_ons.java_options(home, arguments[0])
        (heap,) = (it for it in options if it.startswith("-Xmx"))
        os.environ["SPARK_DAEMON_MEMORY"] = heap.removeprefix("-Xmx")
        _add_options("SPARK_HISTORY_OPTS", [it for it in options if it != heap])
        script, arguments = "spark-class", [HISTORY_SERVER]
    else:
        _add_options("SPARK_SUBMIT_OPTS", [home.plan.agent_option, f"-Djava.io.tmpdir={home.tmp}"])
        if ASKS_ONLY.isdisjoint(arguments):
            _require_cluster(home, arguments)
    if script == "pyspark" and "PYSPARK_DRIVER_PYTHON" not in os.environ:
        os.environ.setdefault("PYSPARK_DRIVER_PYTHON_OPTS", "-i")  # also on a pipe, as in Docker
    os.execv(spark_home / "bin" / script, [script, *arguments])


def _add_options(variable: str, options: list[str]) -> None:
    """In front of the user's own. Spark's launcher reads quotes as a shell does."""
    os.environ[variable] = f"{shlex.join(options)} {os.environ.get(variable, '')}".strip()


def _require_cluster(home: Home, arguments: list[str]) -> None:
    """Its event log and its default file system are in HDFS even with a local master."""
    said = " ".join(arguments).replace("=", " ")
    if "master local" in said or str(home.setting("spark.master")).startswith("local"):
        readiness.require(home, readiness.HDFS)
    else:
        readiness.require_for_job(home)
