"""Where add-ons' launchers and daemons arrive: a module each, with run(home, script, arguments).

One with storage also has save(home), which writes what a snapshot carries while it is stopped.
"""

import importlib
from typing import Any

from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.plan.home import Home


def module(name: str) -> Any:
    return importlib.import_module(f"{__name__}.{name}")


def java_options(home: Home, daemon: str = "") -> list[str]:
    """For a JVM that may open ports: the kit's own options, the guards, and a daemon's heap."""
    heap = home.plan.daemons[daemon].jvm_options if daemon else []
    folder = f"-Djava.io.tmpdir={home.tmp}"
    return [*home.plan.jvm_options, home.plan.agent_option, folder, "-Dfile.encoding=UTF-8", *heap]


def await_hdfs(home: Home) -> None:
    """A daemon starts beside Hadoop's. This waits until HDFS takes writes and has its folders."""
    from hadoop_lab.cluster.node import hdfs_folders, web

    def is_ready() -> bool:
        try:
            if web.namenode_bean(home, "NameNodeInfo").get("Safemode", True):
                return False
            hdfs_folders.make(home)
        except web.ERRORS:
            return False
        return True

    wait_until(is_ready, float("inf"), interval=0.3)
