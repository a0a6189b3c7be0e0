"""The part of a host's plan that high availability adds. Its properties are in hadoop-conf/ha."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from hadoop_lab.cluster.base.digests import fingerprint
from hadoop_lab.cluster.plan import addresses, daemons
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import QUORUM, DaemonPlan, Member, NodePlan
from hadoop_lab.cluster.plan.topology import Host, Shape
from hadoop_lab.errors import LabError

NAMESERVICE = "lab"
PAIRS = ("namenode", "resourcemanager")
# By seat, and before the port offset.
JOURNALNODE_PORTS = {1: (8480, 8485), 2: (8481, 8491), 3: (8482, 8492)}  # its page, and RPC
ZOOKEEPER_PORTS = {1: (2181, 2891, 3891), 2: (2182, 2892, 3892), 3: (2183, 2893, 3893)}
SMALL_HEAP = ("-Xms24m", "-Xmn12m", "-Xmx128m")
# The daemons of each seat must agree on these, or edits could be lost.
FIXED = re.compile(
    r"fs\.defaultFS|dfs\.(nameservice|ha\.(namenode|automatic-failover\.enabled|zkfc\.port)).*"
    r"|dfs\.namenode\.(shared\.edits\.dir|(\w*rpc|http)-address|(name|edits)\.dir\.lab).*"
    r"|dfs\.journalnode\.(edits\.dir|\w+-address).*|ha\.zookeeper\.quorum|hadoop\.zk\.address"
    r"|yarn\.resourcemanager\.(ha\.(enabled|id|rm-ids)|store\.class|hostname|.*address).*"
)
Port = Callable[[int], int]


class Seated(NamedTuple):
    daemon: DaemonPlan
    member: Member
    page: str = ""


def name_of(kind: str, seat: int) -> str:
    return kind if seat == 1 else f"{kind}{seat}"


def journal_folder(home: Home, seat: int) -> str:
    return f"{home.storage}/{name_of('journalnode', seat)}/{NAMESERVICE}"


def variables(shape: Shape, port: Port) -> dict[str, Any]:
    """For the templates; empty for a plain cluster."""
    if not (hosts := _hosts(shape)):
        return {}
    return {
        "nameservice": NAMESERVICE,
        "masters": [(seat, hosts[seat]) for seat in (1, 2)],
        "journalnodes": ";".join(f"{hosts[n]}:{port(JOURNALNODE_PORTS[n][1])}" for n in hosts),
        "zookeepers": ",".join(
            f"{hosts[n]}:{port(ZOOKEEPER_PORTS[n][0])}" for n in _zookeepers(shape)
        ),
    }


def require_free_hand(overrides: Mapping[str, str]) -> None:
    if faults := [
        f"With high availability, {name} is the kit's to set, and you have set it to {value!r}. "
        f"Add --unset {name}, or take it out of the inventory. To move ports, use --port-offset"
        for name, value in overrides.items()
        if FIXED.fullmatch(name)
    ]:
        raise LabError(*faults)


def added_to(
    plan: NodePlan, shape: Shape, host: Host, home: Home, port: Port, masters: dict[str, DaemonPlan]
) -> NodePlan:
    """`masters` are a plain cluster's NameNode and ResourceManager, with the same properties."""
    every: dict[str, Seated] = {}
    files: dict[str, str] = {}
    for seat, (node, at) in enumerate(shape.seats, start=1):
        maker = _Seat(seat, node, at, home, port, plan)
        made = [maker.journalnode()]
        if seat in _zookeepers(shape):
            settings = _zookeeper_files(shape, seat, home, port)
            files |= settings if seat in host.seats else {}
            made.append(maker.zookeeper(settings))
        if seat < 3:
            made += maker.masters(masters["namenode"], masters["resourcemanager"])
        every |= {name_of(it.daemon.kind, seat): it for it in made}
    # In the order of hlab status: each next to its twin.
    kinds = [*PAIRS, *daemons.HA_KINDS]
    every = dict(sorted(every.items(), key=lambda it: kinds.index(it[1].daemon.kind)))
    own = {name: it.daemon for name, it in every.items() if it.member["seat"] in host.seats}
    pages = {name: it.page for name, it in every.items()}
    replaced = (*every, "secondarynamenode")  # the standby makes the checkpoints
    folders = [journal_folder(home, seat) for seat in host.seats]
    folders += [f"{home.storage}/namenode2"] * (2 in host.seats)
    return plan._replace(
        daemons=own | {name: it for name, it in plan.daemons.items() if name not in replaced},
        pages=pages | {name: it for name, it in plan.pages.items() if name not in replaced},
        page_ports=sorted(
            {*plan.page_ports, *(it.daemon.page_port for it in every.values() if it.page)}
        ),
        members={name: it.member for name, it in every.items()},
        own_hosts=list(dict.fromkeys([*plan.own_hosts, *_hosts(shape).values()])),
        all_storage=[*plan.all_storage, *folders],
        start_files=files,
    )


def _hosts(shape: Shape) -> dict[int, str]:
    return {seat: host for seat, (_, host) in enumerate(shape.seats, start=1)}


def _zookeepers(shape: Shape) -> list[int]:
    """On one machine, three would fail together all the same."""
    return list(_hosts(shape)) if len(set(shape.seats)) > 1 else [1]


def _zookeeper_files(shape: Shape, seat: int, home: Home, port: Port) -> dict[str, str]:
    name, hosts, seats = name_of("zookeeper", seat), _hosts(shape), _zookeepers(shape)
    lines = [
        "# Written by hadoop-lab at each start.",
        f"dataDir={json.dumps(str(home.storage / name))[1:-1]}",  # with Java's escapes
        f"clientPortAddress={hosts[seat]}",
        f"clientPort={port(ZOOKEEPER_PORTS[seat][0])}",
        *("tickTime=500", "initLimit=40", "syncLimit=6", "maxSessionTimeout=120000"),
        *("autopurge.purgeInterval=1", "preAllocSize=1024", "admin.enableServer=false"),
        "4lw.commands.whitelist=srvr",
        *(
            f"server.{n}={hosts[n]}:{port(ZOOKEEPER_PORTS[n][1])}:{port(ZOOKEEPER_PORTS[n][2])}"
            for n in seats
            if seats[1:]
        ),
    ]
    settings = "".join(f"{line}\n" for line in lines)
    return {f"{home.run}/{name}.cfg": settings, f"{home.storage}/{name}/myid": f"{seat}\n"}


class _Seat(NamedTuple):
    number: int
    node: str
    host: str
    home: Home
    port: Port
    plan: NodePlan

    def journalnode(self) -> Seated:
        page, rpc = (f"{self.host}:{self.port(it)}" for it in JOURNALNODE_PORTS[self.number])
        own = {"dfs.journalnode.http-address": page, "dfs.journalnode.rpc-address": rpc}
        folder = journal_folder(self.home, self.number).removesuffix(f"/{NAMESERVICE}")
        arguments = [
            *(f"-D{k}={v}" for k, v in own.items()),
            f"-Ddfs.journalnode.edits.dir={folder}",
        ]
        read = {k: v for k, v in self.plan.properties.items() if k.startswith("dfs.journalnode.")}
        daemon = self._small("journalnode", QUORUM, own, arguments, read)
        return Seated(daemon, self._member(rpc), f"http://{page}")

    def zookeeper(self, files: dict[str, str]) -> Seated:
        client, *peers = map(self.port, ZOOKEEPER_PORTS[self.number])
        ports = {"clientPort": str(client)}
        if any("server." in text for text in files.values()):
            ports |= {"quorumPort": str(peers[0]), "electionPort": str(peers[1])}
        daemon = self._small("zookeeper", QUORUM, ports, list(files)[:1], files)
        return Seated(daemon, self._member(f"{self.host}:{client}", while_active=peers[:1]))

    def masters(self, namenode: DaemonPlan, resourcemanager: DaemonPlan) -> Iterator[Seated]:
        nn, rm, values = f"nn{self.number}", f"rm{self.number}", self.plan.properties
        page, rpc, controller = (
            f"dfs.{name}.{NAMESERVICE}.{nn}"
            for name in ("namenode.http-address", "namenode.rpc-address", "ha.zkfc.port")
        )
        identity = [f"-Ddfs.ha.namenode.id={nn}"]  # on one machine, its address does not tell
        yield Seated(
            namenode._replace(ports=_ports(values, page, rpc), arguments=identity),
            self._member(values[rpc], nn, "fs.defaultFS"),
            f"http://{values[page]}",
        )
        own = {controller: values[controller]}
        yield Seated(
            self._small("zkfc", "master", own, identity, namenode.fingerprint),
            self._member(f"{self.host}:{values[controller]}"),
        )
        page, *active, admin = (f"{it}.{rm}" for it in daemons.DAEMONS["resourcemanager"].addresses)
        yield Seated(
            resourcemanager._replace(
                ports=_ports(values, page, *active, admin),
                arguments=[f"-Dyarn.resourcemanager.ha.id={rm}"],
            ),
            self._member(
                values[admin],
                rm,
                "yarn.resourcemanager.address",
                [*_ports(values, *active).values()],
            ),
            f"http://{values[page]}",
        )

    def _small(
        self, kind: str, group: str, ports: Mapping[str, str], arguments: list[str], read: object
    ) -> DaemonPlan:
        built = self.plan.built
        code = [self.plan.jvm_options, built.runtime, built.jars, built.java]
        return DaemonPlan(
            kind=kind,
            script="hdfs",
            group=group,
            ports=_ports(ports, *ports),
            jvm_options=list(SMALL_HEAP),
            arguments=arguments,
            fingerprint=fingerprint(read, arguments, SMALL_HEAP, code),
        )

    def _member(
        self, address: str, id: str = "", serves: str = "", while_active: list[int] | None = None
    ) -> Member:
        return Member(
            seat=self.number,
            node=self.node,
            address=address,
            id=id,
            serves=serves,
            while_active=while_active or [],
        )


def _ports(values: Mapping[str, str], *names: str) -> dict[str, int]:
    return {name: addresses.port(name, values[name]) for name in names}
