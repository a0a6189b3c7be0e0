"""Apache's single-node guide runs an example from HADOOP_HOME before it has set up HDFS or YARN."""

import os

from hadoop_lab import output
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands import readiness
from hadoop_lab.errors import LabError


def options(home: Home, jar: str, arguments: list[str]) -> list[str]:
    """Generic options that run it as the guide means it; none where the cluster can run it."""
    is_guides = jar.startswith("hadoop-mapreduce-examples") and arguments[:2] == ["grep", "input"]
    if not (is_guides and os.path.samefile(".", home.hadoop)):
        return []
    from hadoop_lab.cluster.node import web

    has_hdfs = _is_up(home, readiness.HDFS)
    if not (has_hdfs and web.webhdfs(home).status("input", strict=False)):
        if not os.path.isdir("input"):
            return []
        output.progress("input is a folder here and not in HDFS, so this job runs standalone")
        return ["-fs", "file:///", "-jt", "local"]
    if _is_up(home, readiness.YARN):
        return []
    output.progress("YARN is not running, so this job runs in one local JVM")
    return ["-jt", "local"]


def _is_up(home: Home, part: tuple[str, str, str]) -> bool:
    try:
        readiness.require(home, part)
    except LabError:
        return False
    return True
