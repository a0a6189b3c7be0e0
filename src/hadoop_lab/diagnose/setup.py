"""Faults of this machine, the install and the user's shell."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from hadoop_lab.cluster import facts
from hadoop_lab.cluster.home import CONTAINER_MARK, Home
from hadoop_lab.cluster.node import hdfs_command, web
from hadoop_lab.diagnose.scene import Finding, Scene, start_up
from hadoop_lab.errors import LabError

USE_THE_KITS = 'Take the other Hadoop out of ~/.bashrc, and run: eval "$(hlab env)"'


def missing_cluster(home: Home) -> Iterator[Finding]:
    yield Finding("no-cluster", f"There is no cluster in {home.root}.", "Make one: hlab up")
    if sys.platform == "linux":
        yield from _refusals(home)


def damaged_plan(home: Home) -> Iterator[Finding]:
    try:
        home.url("namenode")
    except LabError as fault:
        yield Finding("damaged", str(fault), fix=start_up)


def damaged_files(scene: Scene) -> Iterator[Finding]:
    from hadoop_lab.cluster.config import role_files

    if scene.home.docker or os.environ.get(CONTAINER_MARK):
        return
    damaged = [
        str(file)
        for file, text in role_files.node_files(scene.home.plan).items()
        if not file.is_file() or file.read_bytes() != text.encode()
    ]
    if damaged:
        cause = f"Damaged or missing: {', '.join(damaged)}."
        yield Finding("damaged", cause, "Write them again: hlab up", start_up)


def checks_of_up(scene: Scene) -> Iterator[Finding]:
    """Ports, memory, names and the site files. Only hlab up can look at other hosts."""
    if not (scene.home.plan["is_networked"] or os.environ.get(CONTAINER_MARK)):
        yield from _refusals(scene.home)


def _refusals(home: Home) -> Iterator[Finding]:
    from hadoop_lab.cluster.config.decide import decide
    from hadoop_lab.cluster.install.cache import Cache

    try:
        decide(facts.gather(home.root, Cache().root), sys.executable, {})
    except LabError as refusal:
        yield from (Finding("cannot-start", fault) for fault in refusal.args)


def docker_engine(scene: Scene) -> Iterator[Finding]:
    if scene.home.docker and scene.health.problems:
        from hadoop_lab.cluster.docker import engine

        try:
            engine.machine()
        except LabError as fault:
            yield Finding("docker", str(fault))


def damaged_install(scene: Scene) -> Iterator[Finding]:
    from hadoop_lab.cluster.install import jars, java, runtime
    from hadoop_lab.cluster.install.cache import Cache

    cache = Cache(Path(scene.home.plan["cache"]))
    checks = {"Hadoop's jars": jars.is_current, "the kit's jars": java.is_current}
    checks["the JDK, Python and Pydoop"] = runtime.is_filled
    if not scene.home.docker and (due := [it for it, check in checks.items() if not check(cache)]):
        cause = f"In {cache.root}, {' and '.join(due)} are missing, corrupt or out of date."
        yield Finding("install", cause, "Fetch them again: hlab up", start_up)


def broken_launcher(scene: Scene) -> Iterator[Finding]:
    """hadoop-env.sh may name another Java, or options that no JVM takes."""
    if not scene.home.docker and scene.home.job_python.exists():
        try:
            hdfs_command.run(scene.home, "version")
        except (LabError, OSError) as fault:
            yield Finding("java", str(fault), f"Check {scene.home.conf / 'hadoop-env.sh'}")


def another_hadoop(scene: Scene) -> Iterator[Finding]:
    home, conf, hdfs = scene.home, os.environ.get("HADOOP_CONF_DIR"), shutil.which("hdfs")
    if conf and os.path.realpath(conf) != str(home.conf):
        cause = f"HADOOP_CONF_DIR is {conf}, so commands and jobs do not reach this cluster."
        yield Finding("shell", cause, USE_THE_KITS)
    if hdfs and not os.path.realpath(hdfs).startswith(f"{home.hadoop}/"):
        yield Finding(
            "shell", f"The hdfs on your PATH, {hdfs}, is not this cluster's.", USE_THE_KITS
        )


def user_without_a_home(scene: Scene) -> Iterator[Finding]:
    if not (user := os.environ.get("HADOOP_USER_NAME")):
        return
    scene.require("namenode")

    def make_home(home: Home) -> None:
        web.webhdfs_call(home, "PUT", f"/user/{user}", op="MKDIRS")
        web.webhdfs_call(home, "PUT", f"/user/{user}", op="SETOWNER", owner=user, group=user)

    if not web.webhdfs_call(scene.home, "GET", f"/user/{user}", op="GETFILESTATUS"):
        yield Finding(
            "no-home",
            f"HADOOP_USER_NAME is {user}, who has no home in HDFS and may not make one.",
            "Unset the variable, list the user in an inventory's hlab_users, or: hlab doctor --fix",
            make_home,
        )


RULES = (
    *(checks_of_up, docker_engine, damaged_install, damaged_files, broken_launcher),
    *(another_hadoop, user_without_a_home),
)
