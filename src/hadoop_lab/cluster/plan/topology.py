"""The machines of a cluster, and what each of them must know about the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

from hadoop_lab.cluster.base.facts import Facts
from hadoop_lab.cluster.plan.settings import Choices

LOCAL_NAME, LOCAL_ADDRESS = "localhost", "127.0.0.1"
LOCAL_NAMES = (LOCAL_NAME, LOCAL_ADDRESS, "[::1]")
THIS_MACHINE = "this-machine"


@dataclass(frozen=True)
class Host:
    name: str  # in the inventory
    facts: Facts
    host: str = LOCAL_NAME  # as the other machines know it
    is_controller: bool = True
    is_master: bool = True
    workers: int = 1
    first_worker: int = 1  # containers share the gateway's ports, as workers on one machine do
    choices: Choices | None = None  # the cluster's under this host's own, if it has any
    is_second_master: bool = False  # in the inventory
    seats: tuple[int, ...] = ()  # of high availability

    @property
    def address(self) -> str:
        """A controller that is no node is reached where its own connections come from."""
        peers = self.facts["peers"]
        sources = filter(None, (peer.get("source") for peer in peers.values() if not self.is_node))
        return str(peers.get(self.host, {}).get("address") or next(sources, LOCAL_ADDRESS))

    @property
    def is_node(self) -> bool:
        return self.is_master or self.is_second_master or bool(self.workers)

    def worker_ids(self) -> list[str]:
        machine = THIS_MACHINE if self.is_controller else self.name
        return [f"{machine}/{number}" for number in range(1, self.workers + 1)]


@dataclass(frozen=True)
class Shape:
    """What every host's plan has in common."""

    master: str
    owner: str  # the HDFS user
    accounts: Sequence[str]  # those that run daemons
    workers_mb: Sequence[int]  # each NodeManager's memory
    allowed: Sequence[str] = ()  # addresses and networks that may connect
    names: Sequence[str] = ()  # under which its pages are opened, besides localhost
    seats: Sequence[tuple[str, str]] = ()  # the name and the host of the holder of each

    @property
    def is_networked(self) -> bool:
        return self.master != LOCAL_NAME


def master_of(hosts: Sequence[Host]) -> Host:
    return next(host for host in hosts if host.is_master)


def seats_of(hosts: Sequence[Host]) -> list[tuple[str, str]]:
    held = sorted((seat, it.name, it.host) for it in hosts for seat in it.seats)
    return [(name, host) for _, name, host in held]


def controller_of(hosts: Sequence[Host]) -> Host:
    return next(host for host in hosts if host.is_controller)


def own_names(hosts: Sequence[Host]) -> list[str]:
    """Whatever Hadoop may put in a link to one of these nodes."""
    nodes = [host for host in hosts if host.is_node]
    reverse = [node.facts["peers"][node.host]["reverse"] for node in nodes]
    return [*filter(None, reverse), *(name for node in nodes for name in (node.host, node.address))]


def own_addresses(hosts: Sequence[Host]) -> list[str]:
    """Every address from which one of these machines reaches another."""
    sources = [peer["source"] for host in hosts for peer in host.facts["peers"].values()]
    return sorted(
        {*sources, *(host.facts["ssh_client"] for host in hosts if not host.is_controller)}
        - {None, ""}
    )
