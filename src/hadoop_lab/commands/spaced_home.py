"""Lets a home folder have a space in its path, which Hadoop and users' scripts leave unquoted."""

import contextlib
import os

from hadoop_lab import file_uris
from hadoop_lab.cluster.plan.home import Home

SHIPPING_OPTIONS = ("-files", "-libjars", "-archives", "-file")


def for_nodemanager(home: Home, arguments: list[str]) -> list[str]:
    """Give the NodeManager, and so its containers, a path to HLAB_HOME that has no space.

    It leads through the supervisor's working folder, run/. So it lasts as long as the cluster,
    and no other account can follow it or put anything in its place, as one could in /tmp.
    """
    from hadoop_lab.cluster.plan.addresses import CONTAINER_FOLDERS

    root, alias = f"{home.root}/", f"/proc/{os.getppid()}/cwd/home/"
    if " " not in root:
        return arguments
    with contextlib.suppress(FileExistsError):
        os.symlink("..", home.run / "home")
    for name, value in os.environ.items():
        if name == "JAVA_HOME" or name.startswith(("HADOOP_", "YARN_")):
            os.environ[name] = value.replace(root, alias)
    folders = [f"-D{name}={home.setting(name)}" for name in CONTAINER_FOLDERS]
    return [word.replace(root, alias) for word in (*folders, *arguments)]


def rejoined(home: Home, arguments: list[str]) -> list[str]:
    """Undo the shell's splitting of an unquoted $HADOOP_HOME, as every tutorial has it."""
    root = str(home.root)
    if " " not in root or not arguments:
        return arguments
    return "\0".join(arguments).replace("\0".join(root.split()), root).split("\0")


def with_shippable_files(arguments: list[str]) -> list[str]:
    """Hadoop reads the full path of each file that a job ships as a URI, where no space may be."""
    words, option = [], ""
    for word in arguments:
        words.append(",".join(map(_shippable, word.split(","))) if option else word)
        if word.startswith("-"):
            option = word if word in SHIPPING_OPTIONS else ""
        elif option != "-file":  # only Streaming's own takes several words
            option = ""
    return words


def _shippable(entry: str) -> str:
    """The same file, through a descriptor of its folder that the JVM inherits."""
    path, mark, link = file_uris.plain(entry).partition("#")
    if not (os.path.exists(path) or path.endswith("*")):
        return entry
    folder, name = os.path.split(os.path.abspath(path))
    if " " not in folder or not os.path.isdir(folder):
        return entry
    os.set_inheritable(descriptor := os.open(folder, os.O_RDONLY), True)
    return f"/proc/self/fd/{descriptor}/{name}{mark}{link}"
