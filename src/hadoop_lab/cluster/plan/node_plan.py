"""What was decided for one node, as its node.json holds it.

These are named tuples because every launcher reads them: importing dataclasses would add a
quarter to the time of hdfs dfs -ls.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

NAME_DIRS, DATA_DIRS = "dfs.namenode.name.dir", "dfs.datanode.data.dir"
QUORUM = "quorum"  # the group of the JournalNodes and ZooKeeper, which start first and stop last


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


class Member(TypedDict):
    """A daemon that high availability has several of, on whichever node."""

    seat: int
    node: str
    address: str  # open whenever it runs; empty where this machine cannot reach it
    id: str  # Hadoop's, such as nn1
    serves: str  # the address property of a plain cluster that it and its twin stand in for
    while_active: list[int]  # the ports that are closed otherwise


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
    pages: dict[str, str]  # of those, and of the daemons that this node watches; empty for no page
    datanodes: Mapping[str, str] = {}  # each worker's transfer address
    page_names: Sequence[str] = ()
    packages: str = ""  # a fingerprint of what hlab pip install added on the controller
    transfer_ports: Mapping[str, int] = {}  # each container's DataNode's
    add_ons: Mapping[str, str] = {}  # those that are on, each with its folder in the cache
    variables: Mapping[str, str] = {}  # theirs
    launchers: Mapping[str, str] = {}  # theirs, each with its add-on
    release: str = "2"  # as in every plan that names none
    members: Mapping[str, Member] = {}  # none without high availability
    start_files: Mapping[str, str] = {}  # the text of each file that its daemons need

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

    def open_ports(self, daemon: str) -> list[int]:
        """Those that it has open whenever it runs."""
        closed = self.members[daemon]["while_active"] if daemon in self.members else []
        return [port for port in self.daemons[daemon].ports.values() if port not in closed]

    def own(self, kind: str) -> list[str]:
        """This node's daemons of one kind."""
        return [name for name, daemon in self.daemons.items() if daemon.kind == kind]

    def named(self, word: str, known: Sequence[str]) -> list[str]:
        """Those that a word means: nn1 and datanode@worker2 are one, and so may datanode be."""
        ids = {name: member["id"] for name, member in self.members.items()}
        return [it for it in known if word and word in (it, it.partition("@")[0], ids.get(it))]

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
