"""The daemons in a host's plan: its own, and those elsewhere that it watches."""

from collections.abc import Mapping

from hadoop_lab.cluster.base.digests import fingerprint
from hadoop_lab.cluster.plan import addresses, daemons, workers
from hadoop_lab.cluster.plan.add_ons import AddOn
from hadoop_lab.cluster.plan.memory import Memory
from hadoop_lab.cluster.plan.node_plan import DATA_DIRS, DaemonPlan, NodePlan
from hadoop_lab.cluster.plan.topology import Host, Shape

_SMALL_START = ("-Xms64m", "-Xmn32m")


def for_host(
    shape: Shape, host: Host, values: Mapping[str, str], sizes: Memory, code: object
) -> tuple[dict[str, DaemonPlan], dict[str, str]]:
    """Its daemons, and the pages that it knows. `code` is whatever else restarts every daemon."""
    own, pages = {}, {}
    for kind, daemon in daemons.DAEMONS.items():
        is_masters = daemon.group == "master"
        for number in range(1, 2 if is_masters else host.workers + 1):
            name = kind if number == 1 else f"{kind}{number}"
            place = 1 if is_masters else number + host.first_worker - 1
            planned = of_kind(kind, values, workers.differences(place, values), sizes, code)
            machine = shape.master if is_masters else host.host
            pages[name] = f"http://{machine}:{planned.page_port}"
            if host.is_master or not is_masters:
                own[name] = planned
    return own, pages


def of_add_on(add_on: AddOn, values: Mapping[str, str], code: object) -> dict[str, DaemonPlan]:
    """Each is a client of HDFS and YARN, so any property may matter to it."""
    return {
        kind: DaemonPlan(
            kind=kind,
            script=add_on.daemon_script,
            group="master",
            ports={
                name: addresses.port(name, values[name]) for name in (it.page, *it.other_addresses)
            },
            jvm_options=[*_SMALL_START, f"-Xmx{it.heap_mb}m"],
            arguments=[],
            fingerprint=fingerprint(values, it.heap_mb, code),
        )
        for kind, it in add_on.daemons.items()
    }


def page_ports(values: Mapping[str, str], known: Mapping[str, str], side_by_side: int) -> list[int]:
    """Those of every web page, with that many workers on one set of ports."""
    each = ({**values, **workers.differences(n, values)} for n in range(1, side_by_side + 1))
    pages = [daemon.page for daemon in daemons.DAEMONS.values()]
    ports = {addresses.port(page, own[page]) for own in each for page in pages}
    return sorted(ports.union(ports_of(known)))


def ports_of(pages: Mapping[str, str]) -> list[int]:
    return [addresses.port(name, url) for name, url in pages.items() if url]


def watching(plan: NodePlan, host: Host, hosts_plan: NodePlan) -> NodePlan:
    """`plan`, with a host's workers among those that it waits for."""
    running = hosts_plan.daemons
    ports = [it.ports["dfs.datanode.address"] for it in running.values() if it.kind == "datanode"]
    added = dict(zip(host.worker_ids(), (f"{host.address}:{it}" for it in ports), strict=True))
    names = [
        name for name, it in running.items() if it.group == "workers" and hosts_plan is not plan
    ]
    pages = {f"{name}@{host.name}": hosts_plan.pages[name] for name in names}
    return plan._replace(datanodes={**plan.datanodes, **added}, pages=plan.pages | pages)


def all_storage(host: Host, values: Mapping[str, str], first: Mapping[str, list[str]]) -> list[str]:
    numbers = range(host.first_worker, host.first_worker + host.workers)
    further = [workers.differences(n, values)[DATA_DIRS] for n in numbers if n > 1]
    folders = [*first.values(), *(addresses.folders(DATA_DIRS, value) for value in further)]
    return [folder for listed in folders for folder in listed]


def of_kind(
    kind: str, shared: Mapping[str, str], own: Mapping[str, str], sizes: Memory, code: object
) -> DaemonPlan:
    daemon = daemons.DAEMONS[kind]
    heap_mb = sizes.namenode_heap_mb if kind.endswith("namenode") else sizes.daemon_heap_mb
    options = [*_SMALL_START, f"-Xmx{heap_mb}m"]
    values = {**shared, **own}
    read = {name: value for name, value in values.items() if kind in daemons.readers(name)}
    return DaemonPlan(
        kind=kind,
        script=daemon.script,
        group=daemon.group,
        ports={name: addresses.port(name, values[name]) for name in daemon.addresses},
        jvm_options=options,
        arguments=[f"-D{name}={value}" for name, value in own.items() if name in read],
        fingerprint=fingerprint(read, options, code),
    )
