"""Further workers on one machine: the first one's settings, with other ports and folders."""

import itertools
from collections.abc import Mapping

from hadoop_lab.cluster.plan import addresses

# Beyond this, a DataNode's ports would run into the next documented one.
MOST_ON_ONE_MACHINE = 9
DATANODE_ADDRESSES = [f"dfs.datanode.{part}address" for part in ("", "ipc.", "http.")]
PORT_STEPS = {
    **{f"yarn.nodemanager.{part}address": 3 for part in ("", "localizer.", "webapp.")},
    "mapreduce.shuffle.port": 1,
}
FOLDERS = (
    "dfs.datanode.data.dir",
    *(f"yarn.nodemanager.{name}" for name in ("local-dirs", "log-dirs", "recovery.dir")),
)


def differences(number: int, values: Mapping[str, str]) -> dict[str, str]:
    """The properties in which worker `number`, counted from 1, differs from the site files."""
    if number == 1:
        return {}
    changed = {}
    ports = sorted(addresses.port(name, values[name]) for name in DATANODE_ADDRESSES)
    # Hadoop 3's lie side by side, and just below the NameNode's.
    are_close = any(high - low < MOST_ON_ONE_MACHINE for low, high in itertools.pairwise(ports))
    for name, step in (
        PORT_STEPS | dict.fromkeys(DATANODE_ADDRESSES, 10 if are_close else 1)
    ).items():
        host, colon, _ = values[name].strip().rpartition(":")
        changed[name] = f"{host}{colon}{addresses.port(name, values[name]) + step * (number - 1)}"
    for name in FOLDERS:
        folders = (folder.strip().rstrip("/") for folder in values[name].split(","))
        changed[name] = ",".join(f"{folder}-{number}" for folder in folders)
    return changed
