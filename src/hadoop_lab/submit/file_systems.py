"""The file systems that a job's paths may name. `file:` is implemented in local_files."""

import re

from hadoop_lab.errors import LabError

READ_BY_HADOOP = ("hdfs", "har", "webhdfs")
WRITTEN = ("hdfs", "file")


def scheme(path: str) -> str | None:
    found = re.match(r"([a-zA-Z][\w+.-]*):/", path)
    return found[1] if found else None


def checked(path: str) -> str:
    """A path that is not this machine's, if Hadoop's client can take it."""
    if (named := scheme(path)) and named not in READ_BY_HADOOP:
        raise LabError(
            f"{path} is on the file system {named}:, which the kit lacks. Copy it to HDFS, or to "
            "this machine and name it file:PATH"
        )
    if ":" in re.sub(r"^[\w+.-]+:(//[^/]*|(?=/))", "", path):
        raise LabError(f"{path} is not a path in HDFS, whose names cannot hold a colon.")
    return path


def require_writable(path: str) -> None:
    if scheme(path) not in WRITTEN:
        raise LabError(f"A job cannot write to {path}. Name a folder in HDFS, or file:PATH")
