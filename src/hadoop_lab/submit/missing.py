"""An input that is not there: where we looked, and whether the other file system has it."""

import shlex

from hadoop_lab import file_uris
from hadoop_lab.submit import local_files
from hadoop_lab.submit.engine import Engine


def not_in_hdfs(path: str, full: str) -> str:
    fault = f"The input {path} is not in HDFS ({full})."
    if not local_files.locate(path)[1] and not local_files.find(path, True, 1).matched:
        return f"{fault} It is not on the local file system either."
    return (
        f"{fault} It is on the local file system: read it as {shlex.quote('file:' + path)}, "
        f"use --local, or copy it: hdfs dfs -put {shlex.quote(path)}"
    )


def not_on_this_machine(path: str, cluster: Engine | None) -> str:
    fault = f"The input {path} is not on the local file system ({local_files.to_path(path)})."
    if cluster is None:
        return f"{fault} HDFS is not running, so it was not searched."
    plain = file_uris.plain(path)
    if ":" not in plain and cluster.find(plain, True).matched:
        return f"{fault} It is in HDFS: name it {shlex.quote(plain)}, without --local."
    return f"{fault} It is not in HDFS either."
