"""What was decided for one node, as its node.json holds it.

These are named tuples because every launcher reads them: importing dataclasses would add a
quarter to the time of hdfs dfs -ls.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

NAME_DIRS, DATA_DIRS = "dfs.namenode.name.dir", "dfs.datanode.data.dir"


class Property(TypedDict):
    name: str
    value: str
    reason: str
    final: bool


class SiteFile(NamedTuple):
    stamp: str
    properties: list[Property]


class DaemonPlan(NamedTuple):
    kind: str
    script: str
    group: str
    ports: dict[str, int]  # by the property that names each
    jvm_options: list[str]
    arguments: list[str]  # a further worker's own ports and folders
    fingerprint: str  # a running daemon is restarted exactly when this changes

    @property
    def page_port(self) -> int:
        return next(iter(self.ports.values()))


class Built(NamedTuple):
    """What the node links to."""

    runtime: str
    jars: str
    java: str
    package: str
    hlab_python: str


class NodePlan(NamedTuple):
    home: str
    cache: str
    user: str
    workers: int  # in the whole cluster
    is_controller: bool
    is_networked: bool
    address: str
    allowed: list[str]
    page_ports: list[int]
    own_hosts: list[str]
    memory: dict[str, Any]
    built: Built
    paths: dict[str, str]
    environment: dict[str, str]
    agent_option: str
    jobs_agent_option: str
    jvm_options: list[str]
    site_files: dict[str, SiteFile]
    properties: dict[str, str]
    sets_replication: bool
    hdfs_folders: dict[str, str]  # with their permissions
    hdfs_users: list[str]
    storage: dict[str, list[str]]  # by property
    all_storage: list[str]  # with that of further workers
    daemons: dict[str, DaemonPlan]  # those that run here
    pages: dict[str, str]  # of those, and of the daemons that this node watches
    datanodes: Mapping[str, str] = {}  # each worker's transfer address
    page_names: Sequence[str] = ()
    packages: str = ""  # a fingerprint of what hlab pip install added on the controller
    transfer_ports: Mapping[str, int] = {}  # each container's DataNode's
    add_ons: Mapping[str, str] = {}  # those that are on, each with its folder in the cache
    variables: Mapping[str, str] = {}  # theirs
    launchers: Mapping[str, str] = {}  # theirs, each with its add-on
    release: str = "2"  # as in every plan that names none

    @classmethod
    def parse(cls, saved: Any) -> "NodePlan | None":
        """None for damage. A plan is made from the settings, so nothing is lost with it."""
        try:
            fields = {name: saved[name] for name in cls._fields if name in saved}
            fields["built"] = Built(*(saved["built"][name] for name in Built._fields))
            for name, kind in (("site_files", SiteFile), ("daemons", DaemonPlan)):
                fields[name] = {key: kind(**each) for key, each in saved[name].items()}
            return cls(**fields)
        except (TypeError, KeyError, AttributeError):
            return None

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {
            "built": self.built._asdict(),
            "site_files": {name: file._asdict() for name, file in self.site_files.items()},
            "daemons": {name: daemon._asdict() for name, daemon in self.daemons.items()},
        }

    def dumps(self) -> str:
        return json.dumps(self.as_json())


def kind_of(daemon: str) -> str:
    """ "datanode" for datanode, datanode2 and datanode@host."""
    return daemon.partition("@")[0].rstrip("0123456789")
