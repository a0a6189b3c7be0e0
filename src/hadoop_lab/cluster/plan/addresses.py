"""The hosts, ports and folders that property values name."""

import re
from urllib.parse import unquote, urlsplit

from hadoop_lab.errors import LabError

NAMENODE_DEFAULT_PORT = 8020
MOVE_THE_PORTS = "Stop it, or move this cluster's ports: hlab up --port-offset 100"
CONTAINER_FOLDERS = ("yarn.nodemanager.local-dirs", "yarn.nodemanager.log-dirs")
NAMES_A_HOST = re.compile(
    r"fs\.defaultFS|(dfs|yarn|mapreduce)\..*([.-]address|\.hostname|bind-host)"
)


def port(name: str, value: str) -> int:
    digits = value.strip().rstrip("/").rpartition(":")[2]
    if name == "fs.defaultFS":
        if not value.startswith("hdfs://"):
            raise LabError(f"fs.defaultFS is {value!r}. Give hdfs://localhost:PORT")
        digits = digits if digits.isdecimal() else str(NAMENODE_DEFAULT_PORT)
    if not digits.isdecimal() or not 1024 <= int(digits) <= 65535:
        raise LabError(
            f"{name} is {value!r}, which has no port from 1024 to 65535. "
            "Change it, or choose a smaller --port-offset"
        )
    return int(digits)


def named_host(name: str, value: str) -> str | None:
    """The host in an address property, with every loopback address as localhost."""
    if not NAMES_A_HOST.fullmatch(name) or value.strip().lower() in ("", "true", "false"):
        return None
    host = re.sub(r"^\w+://|[:/].*$", "", value.strip())
    return "localhost" if re.fullmatch(r"127(\.\d+){3}", host) else host


def folders(name: str, value: str) -> list[str]:
    """The local folders of a storage property: paths or file: URIs, with an optional [DISK]."""
    entries = [re.sub(r"^\[\w+\]", "", entry.strip()) for entry in value.split(",")]
    paths = [unquote(urlsplit(entry).path).rstrip("/") for entry in entries]
    if not all(path.startswith("/") and "${" not in path for path in paths):
        raise LabError(f"{name} is {value!r}. Give absolute folders, with no variables")
    return paths
