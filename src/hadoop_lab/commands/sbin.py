"""Hadoop's start and stop scripts, which act on the whole cluster as hlab does."""

import os
import subprocess
import sys

from hadoop_lab import output
from hadoop_lab.cluster import forms
from hadoop_lab.cluster.base.hand_over import hand_over
from hadoop_lab.cluster.base.locking import lock_home
from hadoop_lab.cluster.forms.interface import Cluster, on_its_node
from hadoop_lab.cluster.plan import hand_edits
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import kind_of
from hadoop_lab.errors import LabError, MisuseError

ZOOKEEPER = "zookeeper"  # HDFS and YARN share it
HDFS = (ZOOKEEPER, "journalnode", "namenode", "zkfc", "secondarynamenode", "datanode")
YARN = ("resourcemanager", "nodemanager")
HISTORY = "historyserver"
# Each can become usable without the other.
WHOLES = (("namenode", "datanode", "zkfc", "journalnode", ZOOKEEPER), (*YARN, ZOOKEEPER))
DAEMONS_OF = {"hadoop": HDFS, "yarn": YARN, "mr-jobhistory": (HISTORY,)}


def run(home: Home, script: str, arguments: list[str]) -> None:
    cluster = forms.cluster_in(home)
    if "-daemon" in script:
        verb, names = _one_daemon(cluster, script, arguments)
    elif arguments:
        raise MisuseError(f"{script} takes no arguments, and was given {arguments[0]}")
    else:
        verb, part = script.removesuffix(".sh").split("-")
        if part == "all":
            hand_over([str(home.hlab), "up" if verb == "start" else "down"], os.environ)
        names = _of_kinds(cluster, HDFS if part == "dfs" else (ZOOKEEPER, *YARN, HISTORY))
        if verb == "stop" and {"namenode", "resourcemanager"} & {
            *map(kind_of, running(cluster).difference(names))
        }:
            names = [name for name in names if kind_of(name) != ZOOKEEPER]
    if verb == "start" and home.plan.is_controller and hand_edits.edited_files(home):
        python = home.plan.built.hlab_python  # only it has Ansible
        if code := subprocess.call([python, "-Pm", __name__]):
            sys.exit(code)
    with lock_home(home.root):
        (_start if verb == "start" else _stop)(cluster, names)


def named(cluster: Cluster, kinds: tuple[str, ...], word: str) -> list[str]:
    known = _of_kinds(cluster, kinds)
    return [word] if word in known else cluster.home.plan.named(word, known)


def running(cluster: Cluster) -> set[str]:
    states = cluster.daemon_states()
    return {name for name, it in states.items() if it["state"] in ("running", "starting")}


def _of_kinds(cluster: Cluster, kinds: tuple[str, ...]) -> list[str]:
    return [name for kind in kinds for name in cluster.daemons() if kind_of(name) == kind]


def _one_daemon(cluster: Cluster, script: str, arguments: list[str]) -> tuple[str, list[str]]:
    kinds = DAEMONS_OF[script.partition("-daemon")[0]]
    words = arguments[2:] if arguments[:1] == ["--script"] else arguments
    if not (known := _of_kinds(cluster, kinds)):
        raise MisuseError(f"This machine runs no {' or '.join(kinds)}. Run {script} on its node")
    names = named(cluster, kinds, words[1]) if len(words) == 2 else []
    if not names or words[0] not in ("start", "stop"):
        raise MisuseError(f"Usage: {script} start|stop {'|'.join(known)}")
    if "-daemons" in script and words[1] in kinds:  # Hadoop's plural means on every worker
        return words[0], _of_kinds(cluster, (words[1],))
    if len(names) > 1:
        raise MisuseError(f"Name one of {', '.join(names)}, or use {script[:-3]}s.sh for them all")
    return words[0], names


def _start(cluster: Cluster, asked: list[str]) -> None:
    up = running(cluster)
    kinds = set(map(kind_of, up | set(asked)))
    names = [name for name in asked if name != HISTORY]
    # Clients ask the history server about finished jobs, and it keeps them in HDFS. So it comes
    # with whichever of HDFS and YARN starts second.
    follows = len(asked) > 1 and "resourcemanager" in kinds and HISTORY in cluster.daemons()
    if {"namenode", "datanode"} <= kinds and (HISTORY in asked or follows):
        names.append(HISTORY)
    elif asked == [HISTORY]:
        raise MisuseError("The history server keeps its files in HDFS. First run: start-dfs.sh")
    # Half of HDFS or of YARN cannot become usable, nor can either while a worker is down.
    asked_kinds, absent = set(map(kind_of, names)), set(cluster.home.plan.pages) - up - set(names)
    wholes = [it for it in WHOLES if {*it}.isdisjoint(map(kind_of, absent))]
    awaited = [kind for part in wholes if {*part} & asked_kinds - {ZOOKEEPER} for kind in part]
    changes = cluster.start(names, awaited + [HISTORY] * (HISTORY in names) or None)
    for name in names:
        is_new = name not in up or on_its_node(name) in " ".join(changes).replace(",", "").split()
        said = ["started" if is_new else "already running", cluster.home.plan.pages[name]]
        output.result(f"{name}: {', '.join(filter(None, said))}")


def _stop(cluster: Cluster, names: list[str]) -> None:
    up = running(cluster)
    cluster.stop(() if up.issubset(names) else names)
    for name in names:
        output.result(f"{name}: {'stopped' if name in up else 'was not running'}")


if __name__ == "__main__":
    try:
        forms.cluster_in().configure()
    except LabError as fault:
        output.error(str(fault))
        sys.exit(fault.exit_code)
