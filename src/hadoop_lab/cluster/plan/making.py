"""The one pure function from settings and facts to what each host should hold and run."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path, PurePosixPath
from typing import cast

from hadoop_lab import assets
from hadoop_lab.cluster.base.cache import AGENT_JAR, Cache
from hadoop_lab.cluster.base.digests import fingerprint
from hadoop_lab.cluster.base.facts import SYSTEM_PATH
from hadoop_lab.cluster.base.processes import PROCESS_MARK
from hadoop_lab.cluster.plan import (
    add_on_plans,
    add_ons,
    addresses,
    daemon_plans,
    ha,
    memory,
    properties,
    releases,
    schedulers,
    seats,
    site_files,
    topology,
    users,
)
from hadoop_lab.cluster.plan.home import JAR_FOLDERS, Home
from hadoop_lab.cluster.plan.node_plan import DATA_DIRS, NAME_DIRS, Built, NodePlan, SiteFile
from hadoop_lab.cluster.plan.settings import Choices
from hadoop_lab.cluster.plan.topology import LOCAL_NAME, Host, Shape

STORAGE = (NAME_DIRS, DATA_DIRS, "dfs.namenode.checkpoint.dir")
HDFS_FOLDERS = {
    "staging": "/tmp/hadoop-yarn/staging",
    "logs": "/var/logs",
    "history_inbox": "/var/history/inbox",
    "history": "/var/history/done",
}
SHARED_HDFS_FOLDERS = {
    **dict.fromkeys(("/var", "/var/history"), "755"),
    **dict.fromkeys(("/tmp", "/tmp/hadoop-yarn"), "1777"),
    **{HDFS_FOLDERS[name]: "1777" for name in ("staging", "logs", "history_inbox")},
}
# A lab's JVMs are small and short-lived, so start-up time matters more than peak speed.
JVM_OPTIONS = (
    "-Djava.net.preferIPv4Stack=true",
    "-Djava.security.egd=file:/dev/./urandom",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:MetaspaceSize=96m",  # or loading classes sets off several full collections
    "-Dcom.sun.xml.bind.v2.bytecode.ClassTailor.noOptimize=true",
    "-Xshare:auto",
    "-Xverify:none",
)
INHERITED_BY_CONTAINERS = (
    *("JAVA_HOME", "HADOOP_HOME", "HADOOP_CONF_DIR", "CLASSPATH_PREPEND_DISTCACHE"),
    *(f"HADOOP_{part}_HOME" for part in ("COMMON", "HDFS", "YARN", "MAPRED")),
)


def make_plans(choices: Choices, hosts: Sequence[Host], hlab_python: str) -> dict[str, NodePlan]:
    master, controller = topology.master_of(hosts), topology.controller_of(hosts)
    workers = sum(host.workers for host in hosts)
    shape = Shape(
        master=master.host,
        owner=users.in_hdfs(controller.facts["user"]),
        accounts=sorted({users.in_hdfs(host.facts["user"]) for host in hosts}),
        workers_mb=[worker_mb(choices, it, workers) for it in hosts for _ in range(it.workers)],
        allowed=[*(topology.own_addresses(hosts) if hosts[1:] else ()), *(choices.allow or ())],
        names=topology.own_names(hosts) if hosts[1:] else (),
        seats=topology.seats_of(hosts),
    )
    plans = {host.name: make_plan(choices, shape, host, hlab_python) for host in hosts}
    added = controller.facts["added_packages"]
    for host in hosts:
        if not host.is_controller and added:
            plans[host.name] = plans[host.name]._replace(packages=fingerprint(added))
    # Only these watch every worker, so that adding one changes little on the others.
    for watcher in {master.name, controller.name, *(it.name for it in hosts if 2 in it.seats)}:
        for host in hosts:
            plans[watcher] = daemon_plans.watching(plans[watcher], host, plans[host.name])
    return plans


def worker_mb(choices: Choices, host: Host, cluster_workers: int) -> int:
    choices = host.choices or choices
    budget_mb = budget(choices, host, cluster_workers) - added_mb(choices, host)
    return memory.worker_share(budget_mb, choices.values, host.is_master, host.workers)


def make_plan(choices: Choices, shape: Shape, host: Host, hlab_python: str) -> NodePlan:
    choices = host.choices or choices
    home, release = Home(_on_node(host.facts["home"])), releases.named(choices.hadoop)
    cache = Cache(_on_node(host.facts["cache"]), release=release.name)
    workers = len(shape.workers_mb)
    sizes = memory.divide(budget(choices, host, workers), choices.values, shape.workers_mb)
    further_users = [name for name in choices.users or () if name not in shape.accounts]
    # A job's settings are read on every node, and each has its own HADOOP_HOME. In a container it
    # never has a space: see commands.spaced_home.
    hadoop_home = "$HADOOP_HOME" if shape.is_networked or " " in str(home.root) else home.hadoop
    environment = {
        PROCESS_MARK: str(home.root),
        "HLAB_PYTHON": str(home.job_python),
        "LC_ALL": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        "MALLOC_ARENA_MAX": "2",
        **users.login_variables(host.facts, home.hadoop / "lib" / AGENT_JAR),
    }
    # As the launchers leave it: the waiting JVM serves only containers with the NodeManager's PATH.
    path = ":".join([*home.tool_folders, SYSTEM_PATH, str(home.hlab.parent)])
    node_mb = worker_mb(choices, host, workers) if host.workers else min(shape.workers_mb)

    def port(documented: int) -> int:
        return documented + (choices.port_offset or 0)

    variables = {
        "user": shape.owner,
        "vcores": schedulers.vcores(choices.values, host.facts["cores"], node_mb, sizes),
        "app_masters_share": schedulers.app_masters_share(choices.values, sizes),
        "user_limit_factors": schedulers.user_limit_factors(
            choices.values, sum(shape.workers_mb), sizes.app_master_mb
        ),
        "groups": users.group_mapping(shape.accounts, further_users),
        "home": home,
        "release": release,
        "master": shape.master,
        "host": host.host,
        "address": host.address,
        "add_ons": choices.switched_on,
        "is_networked": shape.is_networked,
        "port": port,
        "ha": ha.variables(shape, port),
        "workers": workers,
        "replication": min(3, workers),
        "memory": sizes,
        "node_mb": node_mb,
        "streaming_jar": _streaming_jar(home, cache),
        "hdfs": HDFS_FOLDERS,
        "jvm_options": [_agent_option(hadoop_home), *JVM_OPTIONS],
        "plain_jvm_options": JVM_OPTIONS,
        "container_variables": [*INHERITED_BY_CONTAINERS, *environment],
        "container_path": path,
        "class_path": [
            "$HADOOP_CONF_DIR",
            *(f"$HADOOP_HOME/share/hadoop/{f}/*" for f in JAR_FOLDERS),
        ],
        "overrides": choices.values,
    }
    added = add_ons.named(choices.switched_on)
    files = site_files.compose(variables, choices.properties, choices.final or (), added)
    values = site_files.values(files, (f"{file}.xml" for file in properties.FILES))
    built = {"runtime": str(cache.runtime), "jars": str(cache.jars), "java": str(cache.java)}
    kit = {"package": str(assets.PACKAGE), "hlab_python": hlab_python}
    if not host.is_controller:
        kit = {"package": str(cache.kit / "hadoop_lab"), "hlab_python": str(home.job_python)}
    storage = {name: addresses.folders(name, values[name]) for name in STORAGE}
    code = [JVM_OPTIONS, built]
    own, pages = daemon_plans.for_host(shape, host, values, sizes, code)
    plan = NodePlan(
        home=str(home.root),
        cache=str(cache.root),
        user=shape.owner,
        workers=workers,
        is_controller=host.is_controller,
        is_networked=shape.is_networked,
        address=host.address,
        allowed=list(shape.allowed),
        page_names=sorted({*topology.LOCAL_NAMES, host.address, *map(str.lower, shape.names)}),
        page_ports=daemon_plans.page_ports(values, pages, 1 if shape.is_networked else workers),
        own_hosts=list(dict.fromkeys([LOCAL_NAME, shape.master, host.host])),
        memory=asdict(sizes),
        built=Built(**built, **kit),
        paths={name: str(place) for name, place in vars(home).items()},
        environment=environment | {"PATH": path},
        agent_option=_agent_option(home.hadoop),
        jobs_agent_option=_agent_option(hadoop_home),
        jvm_options=list(JVM_OPTIONS),
        site_files={
            file: SiteFile(site_files.stamp(entries), entries) for file, entries in files.items()
        },
        properties=values,
        sets_replication="dfs.replication" in choices.values,
        hdfs_folders=SHARED_HDFS_FOLDERS | {f"/user/{shape.owner}": "755"},
        hdfs_users=further_users,
        storage=storage,
        all_storage=daemon_plans.all_storage(host, values, storage),
        daemons=own,
        pages=pages,
        release=release.name,
    )
    if shape.seats:
        ha.require_free_hand(choices.values)
        masters = {it: daemon_plans.of_kind(it, values, {}, sizes, code) for it in ha.PAIRS}
        plan = ha.added_to(plan, shape, host, home, port, masters)
    return add_on_plans.added_to(plan, added, shape, host, home, cache, code)


def least_budget(choices: Choices, host: Host, cluster_workers: int) -> int:
    plain_mb = memory.least_budget(host.is_master, host.workers, cluster_workers)
    return plain_mb + added_mb(choices, host)


def budget(choices: Choices, host: Host, cluster_workers: int) -> int:
    choices = host.choices or choices
    least_mb = least_budget(choices, host, cluster_workers)
    return choices.memory or memory.default_budget(host.facts["memory_mb"], least_mb)


def added_mb(choices: Choices, host: Host) -> int:
    """For the daemons of add-ons and of high availability."""
    return add_ons.memory_mb(choices.switched_on) * host.is_master + seats.memory_mb(host.seats)


def _on_node(path: str) -> Path:
    """A node's paths are POSIX, also when Windows plans it."""
    return cast(Path, PurePosixPath(path))


def _streaming_jar(home: Home, cache: Cache) -> str:
    """Empty where no path has a character that Java escapes in a URL."""
    paths = f"{home.root}{cache.root}"
    (jar,) = (it["file"] for it in cache.hadoop_jars if "streaming" in it["file"])
    return "" if paths.isascii() and " " not in paths else str(cache.jars / jar)


def _agent_option(hadoop_home: object) -> str:
    return f"-javaagent:{hadoop_home}/lib/{AGENT_JAR}={hadoop_home}/etc/addresses"
