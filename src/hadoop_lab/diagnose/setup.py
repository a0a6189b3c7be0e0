"""Faults of this machine and the user's shell."""

import os
import shutil
from collections.abc import Iterator

from hadoop_lab.cluster import forms
from hadoop_lab.cluster.node import web
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.diagnose.evidence import Evidence, Finding, start_up
from hadoop_lab.errors import LabError

USE_THE_KITS = 'Take the other Hadoop out of ~/.bashrc, and run: eval "$(hlab env)"'


def missing_cluster(home: Home) -> Iterator[Finding]:
    yield Finding("no-cluster", f"There is no cluster in {home.root}.", "Make one: hlab up")
    yield from checks_of_up(Evidence(home))


def damaged_plan(home: Home) -> Iterator[Finding]:
    try:
        home.pair("namenode")
    except LabError as fault:
        yield Finding("damaged", str(fault), fix=start_up)


def checks_of_up(evidence: Evidence) -> Iterator[Finding]:
    """Ports, memory, names, the site files and Docker's engine."""
    cluster = forms.cluster_in(evidence.home)
    try:
        cluster.preflight()
    except LabError as refusal:
        yield from (Finding("cannot-start", it) for it in refusal.args)


def another_hadoop(evidence: Evidence) -> Iterator[Finding]:
    home, conf, hdfs = evidence.home, os.environ.get("HADOOP_CONF_DIR"), shutil.which("hdfs")
    if conf and os.path.realpath(conf) != str(home.conf):
        cause = f"HADOOP_CONF_DIR is {conf}, so commands and jobs do not reach this cluster."
        yield Finding("shell", cause, USE_THE_KITS)
    if hdfs and not os.path.realpath(hdfs).startswith(f"{home.hadoop}/"):
        yield Finding(
            "shell", f"The hdfs on your PATH, {hdfs}, is not this cluster's.", USE_THE_KITS
        )


def user_without_a_home(evidence: Evidence) -> Iterator[Finding]:
    if not (user := os.environ.get("HADOOP_USER_NAME")):
        return
    evidence.require("namenode")

    def make_home(home: Home) -> None:
        web.webhdfs_call(home, "PUT", f"/user/{user}", op="MKDIRS")
        web.webhdfs_call(home, "PUT", f"/user/{user}", op="SETOWNER", owner=user, group=user)

    if not web.webhdfs_call(evidence.home, "GET", f"/user/{user}", op="GETFILESTATUS"):
        yield Finding(
            "no-home",
            f"HADOOP_USER_NAME is {user}, who has no home in HDFS and may not make one.",
            "Unset the variable, list the user in an inventory's hlab_users, or: hlab doctor --fix",
            make_home,
        )


RULES = (checks_of_up, another_hadoop, user_without_a_home)
