"""Lets HLAB_HOME have a space in its path, though YARN and users' scripts leave paths unquoted."""

import contextlib
import os

from hadoop_lab.cluster.plan.home import Home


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
