"""Hadoop's start and stop scripts, which drive the same supervisor as hlab does."""

import os
import subprocess
import sys

from hadoop_lab import output
from hadoop_lab.cluster.config import hand_edits
from hadoop_lab.cluster.home import Home
from hadoop_lab.cluster.locking import exclusive
from hadoop_lab.cluster.node import health, lifecycle, storage
from hadoop_lab.errors import MisuseError

HDFS = ("namenode", "secondarynamenode", "datanode")
YARN = ("resourcemanager", "nodemanager")
HISTORY = "historyserver"
DAEMONS_OF = {"hadoop": HDFS, "yarn": YARN, "mr-jobhistory": (HISTORY,)}


def run(home: Home, script: str, arguments: list[str]) -> None:
    own = home.plan["daemons"]
    if "-daemon" in script:
        kinds = DAEMONS_OF[script.partition("-daemon")[0]]
        known = [name for name in own if own[name]["kind"] in kinds]
        words = arguments[2:] if arguments[:1] == ["--script"] else arguments
        if not known:
            raise MisuseError(
                f"This machine runs no {' or '.join(kinds)}. Run {script} on its node"
            )
        if words not in ([verb, name] for verb in ("start", "stop") for name in known):
            raise MisuseError(f"Usage: {script} start|stop {'|'.join(known)}")
        verb, *names = words
    else:
        if arguments:
            raise MisuseError(f"{script} takes no arguments, and was given {arguments[0]}")
        verb, part = script.removesuffix(".sh").split("-")
        if part == "all":
            os.execv(home.hlab, ["hlab", "up" if verb == "start" else "down"])
        kinds = HDFS if part == "dfs" else (*YARN, HISTORY)
        if home.plan["is_networked"] and home.plan["is_controller"]:
            _with_ansible(home, verb, *kinds)
            return
        names = [name for kind in kinds for name in own if own[name]["kind"] == kind]
    with exclusive(home.root):
        if verb == "stop":
            _stop(home, names)
            return
        if home.plan["is_controller"] and hand_edits.edited_files(home):
            _with_ansible(home, "configure")
        _start(Home(home.root), names)


def _with_ansible(home: Home, *arguments: str) -> None:
    python = home.plan["built"]["hlab_python"]  # only it has Ansible
    if code := subprocess.call([python, "-Pm", "hadoop_lab.cluster.sbin_playbooks", *arguments]):
        sys.exit(code)


def _start(home: Home, asked: list[str]) -> None:
    with exclusive(home.run):
        up = set(map(health.kind_of, running(home) | set(asked)))
        names = [name for name in asked if name != HISTORY]
        # Clients ask the history server about finished jobs, and it keeps them in HDFS. So it
        # comes with whichever of HDFS and YARN starts second.
        has_hdfs = {"namenode", "datanode"} <= up
        follows = len(asked) > 1 and "resourcemanager" in up and HISTORY in home.plan["daemons"]
        if has_hdfs and (HISTORY in asked or follows):
            names.append(HISTORY)
        elif asked == [HISTORY]:
            raise MisuseError("The history server keeps its files in HDFS. First run: start-dfs.sh")
        if "namenode" in names:
            storage.format_once(home)
        started = lifecycle.start(home, names)
        # Half of HDFS or of YARN cannot become usable, so there is nothing more to wait for.
        wholes = [part for part in (("namenode", "datanode"), YARN) if up.issuperset(part)]
        awaited = [name for part in wholes if set(part) & set(names) for name in part]
        is_whole = home.plan["workers"] == 1 or len(asked) > 1  # other workers may be down
        if is_whole and (awaited := awaited + [HISTORY] * (HISTORY in names)):
            lifecycle.settle(home, awaited)
    for name in names:
        state = "started" if name in started else "already running"
        output.result(f"{name}: {state}, {home.url(name)}")


def _stop(home: Home, names: list[str]) -> None:
    with exclusive(home.run):
        up = running(home)
        if up.issubset(names):
            lifecycle.stop_all(home)
        else:
            lifecycle.stop(home, names)
    for name in names:
        output.result(f"{name}: {'stopped' if name in up else 'was not running'}")


def running(home: Home) -> set[str]:
    states = health.daemon_states(home)
    return {name for name, it in states.items() if it["state"] in ("running", "starting")}
