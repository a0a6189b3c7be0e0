"""What each daemon was last started with, and where its log then ended."""

from pathlib import Path

from hadoop_lab.cluster.base.digests import fingerprint, sha256
from hadoop_lab.cluster.base.folders import text_of
from hadoop_lab.cluster.node import logs
from hadoop_lab.cluster.plan.home import Home

USERS_FILES = ("hadoop-env.sh", "yarn-env.sh", "mapred-env.sh", "log4j.properties")


def file(home: Home, name: str) -> Path:
    return home.run / f"{name}.started"


def write(home: Home, name: str) -> None:
    file(home, name).write_text(f"{_stamp(home, name)} {logs.size(home, name)}")


def is_stale(home: Home, name: str) -> bool:
    return _read(home, name)[0] != _stamp(home, name)


def log_start(home: Home, name: str) -> int:
    return int(size) if (size := _read(home, name)[2]).isdecimal() else 0


def _stamp(home: Home, name: str) -> str:
    users_files = [sha256(it) for it in map(home.conf.joinpath, USERS_FILES) if it.exists()]
    return fingerprint(home.plan.daemons[name].fingerprint, users_files)


def _read(home: Home, name: str) -> tuple[str, str, str]:
    return text_of(file(home, name)).partition(" ")
