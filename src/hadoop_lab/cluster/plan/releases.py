"""The releases of Hadoop. Each also has locks/hadoopN, java/hadoopN and hadoop-conf/hadoopN."""

from typing import NamedTuple

from hadoop_lab.cluster.base.cache import DEFAULT_RELEASE, release_lock
from hadoop_lab.errors import MisuseError


class Ports(NamedTuple):
    """Those that differ between the releases."""

    namenode_page: int
    secondary_page: int
    datanode_transfer: int
    datanode_rpc: int
    datanode_page: int


class Release(NamedTuple):
    name: str
    layout: int  # the NameNode's layoutVersion, which falls as releases rise
    ports: Ports
    pydoop_jars: tuple[str, ...]  # those of Pydoop's that fit its libraries
    knows_capitals: bool  # in a codec's ending, as in FILE.GZ

    @property
    def version(self) -> str:
        return str(release_lock(self.name)["version"])


RELEASES = {
    "2": Release(
        "2",
        -63,
        Ports(50070, 50090, 50010, 50020, 50075),
        ("pydoop.jar", "avro-mapred-1.7.7-hadoop2.jar"),
        knows_capitals=False,
    ),
    "3": Release(
        "3", -67, Ports(9870, 9868, 9866, 9867, 9864), ("pydoop.jar",), knows_capitals=True
    ),
}


def named(name: str | None) -> Release:
    return RELEASES[name or DEFAULT_RELEASE]


def parse(given: object) -> str:
    """3, 3.4 and 3.4.2 are all one."""
    for release in RELEASES.values():
        if f"{release.version}.".startswith(f"{str(given).strip().removesuffix('.x')}."):
            return release.name
    choices = " or ".join(f"{it.name} (which is {it.version})" for it in RELEASES.values())
    raise MisuseError(f"The kit has no Hadoop {given}. Choose {choices}")


def of_layout(layout: int) -> str:
    """The oldest release that reads it."""
    return next((it.name for it in RELEASES.values() if it.layout <= layout), max(RELEASES))
