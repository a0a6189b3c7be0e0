"""The java command line for one subcommand, from the plan and Hadoop's environment variables."""

import os
from pathlib import Path

from hadoop_lab.cluster.plan.home import JAR_FOLDERS, Home
from hadoop_lab.cluster.plan.node_plan import DaemonPlan
from hadoop_lab.errors import LabError

CLIENT_HEAP = "-Xmx512m"
DAEMON_OPTIONS_VARIABLES = {
    "namenode": "HADOOP_NAMENODE_OPTS",
    "secondarynamenode": "HADOOP_SECONDARYNAMENODE_OPTS",
    "datanode": "HADOOP_DATANODE_OPTS",
    "journalnode": "HADOOP_JOURNALNODE_OPTS",
    "zkfc": "HADOOP_ZKFC_OPTS",
    "resourcemanager": "YARN_RESOURCEMANAGER_OPTS",
    "nodemanager": "YARN_NODEMANAGER_OPTS",
    "historyserver": "HADOOP_JOB_HISTORYSERVER_OPTS",
}
# Hadoop 3's names for them.
NEWER_OPTIONS_VARIABLES = {
    **{name: f"HDFS_{name.upper()}_OPTS" for name in ("namenode", "secondarynamenode", "datanode")},
    "historyserver": "MAPRED_HISTORYSERVER_OPTS",
}


def java(home: Home) -> Path:
    java_home = Path(os.environ.get("JAVA_HOME") or home.java_home)
    if not (java_home / "jre" / "lib" / "rt.jar").exists():
        raise LabError(
            f"JAVA_HOME is {java_home}, which is not a Java 8 JDK, and Hadoop 2 needs one. "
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
    prefix = "YARN" if script == "yarn" else "HADOOP"
    daemon = planned_daemon(home, subcommand)
    logger = f"{log_level},console" if log_level else os.environ.get(f"{prefix}_ROOT_LOGGER")
    log_folder = os.environ.get(f"{prefix}_LOG_DIR") or home.logs
    chosen = [
        f"-Dproc_{subcommand}",
        *home.plan.jvm_options,
        *([home.plan.agent_option, *daemon.jvm_options] if daemon else [CLIENT_HEAP]),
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
    if heap := os.environ.get(f"{prefix}_HEAPSIZE") or os.environ.get("HADOOP_HEAPSIZE_MAX"):
        chosen.append(f"-Xmx{heap}{'m' * heap.isdecimal()}")
    own = DAEMON_OPTIONS_VARIABLES.get(subcommand, "") if daemon else f"{prefix}_CLIENT_OPTS"
    for variable in (f"{prefix}_OPTS", own, NEWER_OPTIONS_VARIABLES.get(subcommand, "")):
        chosen += os.environ.get(variable, "").split()
    return chosen
