"""Further workers on one machine: the first one's settings, with other ports and folders."""

from collections.abc import Mapping

from hadoop_lab.cluster.plan import addresses

# Beyond this, a DataNode's ports would run into the next documented one.
MOST_ON_ONE_MACHINE = 9
PORT_STEPS = {
    **{f"dfs.datanode.{part}address": 1 for part in ("", "ipc.", "http.")},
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
    for name, step in PORT_STEPS.items():
        host, colon, _ = values[name].strip().rpartition(":")
        changed[name] = f"{host}{colon}{addresses.port(name, values[name]) + step * (number - 1)}"
    for name in FOLDERS:
        folders = (folder.strip().rstrip("/") for folder in values[name].split(","))
        changed[name] = ",".join(f"{folder}-{number}" for folder in folders)
    return changed
