"""The subcommands that print where things are, and need no JVM."""

import os

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands import jvm

LIBRARIES = "share/hadoop/common/lib"  # the kit keeps each library once
# By script: the variable of its home, the start of its other variables, and its folder of jars.
PARTS = {
    "hadoop": ("HADOOP_COMMON_HOME", "HADOOP_COMMON", "common"),
    "hdfs": ("HADOOP_HDFS_HOME", "HDFS", "hdfs"),
    "yarn": ("HADOOP_YARN_HOME", "YARN", "yarn"),
    "mapred": ("HADOOP_MAPRED_HOME", "MAPRED", "mapreduce"),
}


def answer(home: Home, script: str, words: list[str]) -> str | None:
    match words:
        case ["classpath"]:
            return ":".join(jvm.class_path(home))
        case ["classpath", "--glob"]:
            return ":".join(jvm.expand(jvm.class_path(home)))
        case ["jnipath", *_] if script == "hadoop":
            return f"{home.hadoop}/lib/native"
        case ["envvars", *_]:
            return "\n".join(f"{name}='{it}'" for name, it in _variables(home, script).items())
    return None


def _variables(home: Home, script: str) -> dict[str, object]:
    own_home, start, folder = PARTS[script]
    return {
        "JAVA_HOME": os.environ["JAVA_HOME"],
        own_home: home.hadoop,
        f"{start}_DIR": f"share/hadoop/{folder}",
        f"{start}_LIB_JARS_DIR": LIBRARIES,
        **({f"{start}_LIB_NATIVE_DIR": "lib/native"} if script == "hadoop" else {}),
        "HADOOP_CONF_DIR": os.environ["HADOOP_CONF_DIR"],
        "HADOOP_TOOLS_HOME": home.hadoop,
        "HADOOP_TOOLS_DIR": "share/hadoop/tools",
        "HADOOP_TOOLS_LIB_JARS_DIR": "share/hadoop/tools/lib",
    }
