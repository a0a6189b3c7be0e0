"""The one pure function from settings and a host's facts to what that host should hold and run."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from hadoop_lab import assets
from hadoop_lab.cluster.config import addresses, daemons, memory, properties, site_files, users
from hadoop_lab.cluster.config.settings import Settings
from hadoop_lab.cluster.digests import fingerprint
from hadoop_lab.cluster.facts import PROCESS_MARK
from hadoop_lab.cluster.home import JAR_FOLDERS, Home
from hadoop_lab.cluster.install.cache import Cache
from hadoop_lab.cluster.install.java import AGENT_JAR

HOST, ADDRESS = "localhost", "127.0.0.1"
STORAGE = ("dfs.namenode.name.dir", "dfs.datanode.data.dir", "dfs.namenode.checkpoint.dir")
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
SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
INHERITED_BY_CONTAINERS = (
    *("JAVA_HOME", "HADOOP_HOME", "HADOOP_CONF_DIR", "CLASSPATH_PREPEND_DISTCACHE"),
    *(f"HADOOP_{part}_HOME" for part in ("COMMON", "HDFS", "YARN", "MAPRED")),
)


def make_plan(settings: Settings, facts: Mapping[str, Any], hlab_python: str) -> dict[str, Any]:
    home, cache = Home(Path(facts["home"])), Cache(Path(facts["cache"]))
    choices = settings.effective
    overrides = {properties.bare(name): value for name, value in choices.properties.items()}
    sizes = memory.divide(choices.memory_mb or memory.default_budget(facts["memory_mb"]), overrides)
    agent = f"-javaagent:{home.hadoop / 'lib' / AGENT_JAR}={ADDRESS}"
    workers = 1
    further_users = [name for name in choices.users or () if name != facts["user"]]
    environment = {
        PROCESS_MARK: str(home.root),
        "HLAB_PYTHON": str(home.job_python),
        "LC_ALL": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        "MALLOC_ARENA_MAX": "2",
    }
    path = ":".join([*home.tool_folders, *SYSTEM_PATH])
    variables = {
        **{name: facts[name] for name in ("user", "group", "cores")},
        "further_groups": users.group_mapping(further_users),
        "home": home,
        "host": HOST,
        "port": lambda documented: documented + (choices.port_offset or 0),
        "workers": workers,
        "replication": min(3, workers),
        "memory": sizes,
        "hdfs": HDFS_FOLDERS,
        "jvm_options": [agent, *JVM_OPTIONS],
        "container_variables": [*INHERITED_BY_CONTAINERS, *environment],
        "container_path": path,
        "class_path": [
            "$HADOOP_CONF_DIR",
            *(f"$HADOOP_HOME/share/hadoop/{f}/*" for f in JAR_FOLDERS),
        ],
        "overrides": overrides,
    }
    files = site_files.compose(variables, choices.properties)
    values = {entry["name"]: entry["value"] for entries in files.values() for entry in entries}
    built = {"runtime": str(cache.runtime), "jars": str(cache.jars), "java": str(cache.java)}
    return {
        "home": str(home.root),
        "cache": str(cache.root),
        "user": facts["user"],
        "workers": workers,
        "address": ADDRESS,
        "memory": asdict(sizes),
        "built": built | {"package": str(assets.PACKAGE), "hlab_python": hlab_python},
        "paths": {name: str(place) for name, place in vars(home).items()},
        "environment": environment | {"PATH": path},
        "agent_option": agent,
        "jvm_options": list(JVM_OPTIONS),
        "site_files": {
            file: {"stamp": site_files.stamp(entries), "properties": entries}
            for file, entries in files.items()
        },
        "properties": values,
        "hdfs_folders": SHARED_HDFS_FOLDERS | {f"/user/{facts['user']}": "755"},
        "hdfs_users": further_users,
        "storage": {name: addresses.folders(name, values[name]) for name in STORAGE},
        "pages": {
            name: f"http://{HOST}:{addresses.port(daemon.page, values[daemon.page])}"
            for name, daemon in daemons.DAEMONS.items()
        },
        "daemons": {name: _daemon(name, values, sizes, built) for name in daemons.DAEMONS},
    }


def _daemon(
    name: str, values: Mapping[str, str], sizes: memory.Memory, built: Mapping[str, str]
) -> dict[str, Any]:
    daemon = daemons.DAEMONS[name]
    heap_mb = sizes.namenode_heap_mb if name.endswith("namenode") else sizes.daemon_heap_mb
    options = ["-Xms64m", "-Xmn32m", f"-Xmx{heap_mb}m"]
    read = {key: value for key, value in values.items() if name in daemons.readers(key)}
    return {
        "script": daemon.script,
        "group": daemon.group,
        "ports": {key: addresses.port(key, values[key]) for key in daemon.addresses},
        "jvm_options": options,
        # A running daemon is restarted exactly when this changes.
        "fingerprint": fingerprint(read, options, JVM_OPTIONS, built),
    }
