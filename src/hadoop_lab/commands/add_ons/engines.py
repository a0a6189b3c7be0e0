"""What Hive's and Pig's launchers share. Each is a Hadoop client with jars of its own."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn

from hadoop_lab.cluster.base import open_files
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands import add_ons, jvm

CLIENT_HEAP = "-Xmx1g"  # map joins and local mode work in it


def jars(home: Home, name: str, pattern: str = "*") -> list[Path]:
    """The kit's own comes first, where Hadoop and the waiting JVMs look for it."""
    built = home.add_ons / name / "built"
    return [built / f"hadoop-lab-{name}.jar", *sorted(built.glob(f"lib/{pattern}.jar"))]


def installed_option(home: Home, for_tasks: Iterable[Path]) -> str:
    """Tells hlab.client.InstalledJars where a container finds these jars, on any node."""
    places = (f"$HADOOP_HOME/../{jar.relative_to(home.root).as_posix()}" for jar in for_tasks)
    return f"-Dhlab.installed.jars={','.join(dict.fromkeys(places))}"


def client_options(home: Home, *variables: str) -> list[str]:
    """The user's come last, and win."""
    names = ("HADOOP_OPTS", "HADOOP_CLIENT_OPTS", *variables)
    users = (word for name in names for word in os.environ.get(name, "").split())
    return [*add_ons.java_options(home), CLIENT_HEAP, *users]


def start(home: Home, class_path: list[str], words: list[str]) -> NoReturn:
    java = str(jvm.java(home))
    open_files.cap()
    added = {"CLASSPATH": ":".join(class_path), "LC_ALL": "C.UTF-8"}
    os.execve(java, [java, f"-Dhadoop.home.dir={home.hadoop}", *words], os.environ | added)
