"""The daemons: what starts each one, where it listens, and which properties it reads."""

from typing import NamedTuple


class Daemon(NamedTuple):
    script: str
    group: str
    page: str
    other_addresses: tuple[str, ...] = ()

    @property
    def addresses(self) -> tuple[str, ...]:
        return (self.page, *self.other_addresses)


DAEMONS = {
    "namenode": Daemon("hdfs", "master", "dfs.namenode.http-address", ("fs.defaultFS",)),
    "secondarynamenode": Daemon("hdfs", "master", "dfs.namenode.secondary.http-address"),
    "datanode": Daemon(
        "hdfs",
        "workers",
        "dfs.datanode.http.address",
        ("dfs.datanode.address", "dfs.datanode.ipc.address"),
    ),
    "resourcemanager": Daemon(
        "yarn",
        "master",
        "yarn.resourcemanager.webapp.address",
        tuple(
            f"yarn.resourcemanager.{part}address"
            for part in ("", "scheduler.", "resource-tracker.", "admin.")
        ),
    ),
    "nodemanager": Daemon(
        "yarn",
        "workers",
        "yarn.nodemanager.webapp.address",
        (
            "yarn.nodemanager.address",
            "yarn.nodemanager.localizer.address",
            "mapreduce.shuffle.port",
        ),
    ),
    "historyserver": Daemon(
        "mapred",
        "master",
        "mapreduce.jobhistory.webapp.address",
        ("mapreduce.jobhistory.address", "mapreduce.jobhistory.admin.address"),
    ),
}
HA_KINDS = ("zkfc", "journalnode", "zookeeper")  # see plan.ha

_NAMENODES = ("namenode", "secondarynamenode")
_YARN = ("resourcemanager", "nodemanager", "historyserver")
# The first matching prefix decides. Job settings travel with each job and restart nothing.
READERS_OF_PREFIX: dict[str, tuple[str, ...]] = {
    "dfs.replication": tuple(DAEMONS),  # YARN writes logs and history with it
    "dfs.namenode.rpc-address": tuple(DAEMONS),
    "dfs.namenode.servicerpc-address": (*_NAMENODES, "datanode"),
    "dfs.namenode.": _NAMENODES,
    "dfs.datanode.": ("datanode",),
    "dfs.": (*_NAMENODES, "datanode"),
    "fs.trash.": ("namenode",),
    "yarn.app.mapreduce.": (),
    "yarn.client.": (),
    "yarn.scheduler.": ("resourcemanager",),
    "yarn.nodemanager.remote-app-log-dir": _YARN,
    "yarn.nodemanager.": ("nodemanager",),
    "yarn.": _YARN,
    "mapreduce.jobhistory.": ("historyserver",),
    "mapreduce.shuffle.": ("nodemanager",),
    "mapreduce.": (),
    "mapred.": (),
    "map.": (),
    "stream.": (),
    "pydoop.": (),
    "hlab.": (),
    "": tuple(DAEMONS),
}


def readers(name: str) -> tuple[str, ...]:
    """The daemons that must restart when this property changes."""
    return next(names for prefix, names in READERS_OF_PREFIX.items() if name.startswith(prefix))
