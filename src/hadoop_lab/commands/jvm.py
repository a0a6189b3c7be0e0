"""The java command line for one subcommand, from the plan and Hadoop's environment variables."""

import os
from pathlib import Path

from hadoop_lab.cluster.plan.home import JAR_FOLDERS, Home
from hadoop_lab.cluster.plan.node_plan import DaemonPlan
from hadoop_lab.commands import table
from hadoop_lab.errors import LabError

CLIENT_HEAP = "-Xmx512m"
# The starts of the variables that yarn reads; of two that are set, the first counts.
YARNS_PREFIXES = {"2": ("YARN",), "3": ("YARN", "HADOOP")}
OLDER_DAEMON_NAMES = {"historyserver": "JOB_HISTORYSERVER"}


def java(home: Home) -> Path:
    java_home = Path(os.environ.get("JAVA_HOME") or home.java_home)
    if not (java_home / "jre" / "lib" / "rt.jar").exists():
        raise LabError(
            f"JAVA_HOME is {java_home}, which is not a Java 8 JDK, and the kit needs one. "
            f"In {home.conf / 'hadoop-env.sh'}, set: export JAVA_HOME={home.java_home}"
        )
    return java_home / "bin" / "java"


def class_path(home: Home, *, with_tools: bool = False) -> list[str]:
    """As `hadoop classpath` prints it, with wildcards."""
    folders = (*JAR_FOLDERS, "tools/lib") if with_tools else JAR_FOLDERS
    hadoop = [f"{home.share}/hdfs", *(f"{home.share}/{folder}/*" for folder in folders)]
    users = [entry for entry in os.environ.get("HADOOP_CLASSPATH", "").split(":") if entry]
    ordered = users + hadoop if os.environ.get("HADOOP_USER_CLASSPATH_FIRST") else hadoop + users
    return [os.environ["HADOOP_CONF_DIR"], *ordered]


def expand(entries: list[str]) -> list[str]:
    """Wildcards as their jars, sorted: the JVM would take them in the file system's order."""
    expanded = []
    for entry in entries:
        if entry.endswith("/*") and os.path.isdir(folder := entry[:-2]):
            names = sorted(name for name in os.listdir(folder) if name.endswith(".jar"))
            expanded += [f"{folder}/{name}" for name in names]
        else:
            expanded.append(entry)
    return expanded


def planned_daemon(home: Home, kind: str) -> DaemonPlan | None:
    """The one that the supervisor is starting, or else the first of its kind on this node."""
    daemons = home.plan.daemons
    started = daemons.get(os.environ.get("SUPERVISOR_PROCESS_NAME", ""))
    return next((it for it in (started, *daemons.values()) if it and it.kind == kind), None)


def options(home: Home, script: str, subcommand: str, log_level: str | None) -> list[str]:
    """Later options win, so the user's come last."""
    prefixes = YARNS_PREFIXES[home.plan.release] if script == "yarn" else ("HADOOP",)

    def variable(end: str) -> str:
        return next(filter(None, (os.environ.get(f"{it}_{end}") for it in prefixes)), "")

    daemon, is_daemon = planned_daemon(home, subcommand), subcommand in table.DAEMONS
    logger = f"{log_level},console" if log_level else variable("ROOT_LOGGER")
    log_folder = variable("LOG_DIR") or home.logs
    chosen = [
        f"-Dproc_{subcommand}",
        *home.plan.jvm_options,
        *[home.plan.agent_option] * (is_daemon or bool(daemon)),
        *(daemon.jvm_options if daemon else [CLIENT_HEAP]),
        f"-Dhadoop.home.dir={home.hadoop}",
        f"-Dhadoop.log.dir={log_folder}",
        f"-Dyarn.log.dir={log_folder}",
        f"-Djava.io.tmpdir={home.tmp}",
        "-Dfile.encoding=UTF-8",
    ]
    if not os.path.exists(f"{os.environ['HADOOP_CONF_DIR']}/log4j.properties"):
        # The one in the benchmarks' jar would come next, and it logs to stdout.
        chosen.append(f"-Dlog4j.configuration=file:{home.conf}/log4j.properties")
    if logger:
        chosen.append(f"-Dhadoop.root.logger={logger}")
    largest = os.environ.get("HADOOP_HEAPSIZE_MAX")
    heaps = {"x": variable("HEAPSIZE") or largest, "s": os.environ.get("HADOOP_HEAPSIZE_MIN")}
    chosen += [f"-Xm{end}{size}{'m' * size.isdecimal()}" for end, size in heaps.items() if size]
    own = OLDER_DAEMON_NAMES.get(subcommand, subcommand.upper()) if is_daemon else "CLIENT"
    older = variable(f"{own}_OPTS")
    newer = os.environ.get(f"{script}_{subcommand}_OPTS".upper(), "")
    return [*chosen, *variable("OPTS").split(), *older.split(), *newer.split() * (newer != older)]
