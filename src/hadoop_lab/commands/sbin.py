"""Hadoop's start and stop scripts, which drive the same supervisor as hlab does."""

import os

from hadoop_lab import output
from hadoop_lab.cluster.home import Home
from hadoop_lab.cluster.node import lifecycle, storage
from hadoop_lab.errors import MisuseError

DAEMONS_OF = {
    "dfs": ("namenode", "secondarynamenode", "datanode"),
    "yarn": ("resourcemanager", "nodemanager"),
    "hadoop": ("namenode", "secondarynamenode", "datanode"),
    "mr-jobhistory": ("historyserver",),
}


def run(home: Home, script: str, arguments: list[str]) -> None:
    if script.endswith("-all.sh"):
        hlab = home.hadoop / "bin" / "hlab"
        os.execv(hlab, [hlab, "up" if script.startswith("start") else "down"])
    if script.endswith("-daemon.sh"):
        known = DAEMONS_OF[script.removesuffix("-daemon.sh")]
        if arguments not in ([verb, name] for verb in ("start", "stop") for name in known):
            raise MisuseError(f"Usage: {script} start|stop {'|'.join(known)}")
        verb, *names = arguments
    else:
        verb, part = script.removesuffix(".sh").split("-")
        names = list(DAEMONS_OF[part])
    with lifecycle.exclusive(home.run):
        if verb == "start":
            storage.format_once(home)
            lifecycle.start(home, names)
        else:
            lifecycle.stop(home, names)
    output.result(f"{'Running' if verb == 'start' else 'Stopped'}: {', '.join(names)}")
