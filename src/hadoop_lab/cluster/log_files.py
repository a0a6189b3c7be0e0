"""Daemons' logs as files on this machine, fetched first if they are on other hosts."""

from collections.abc import Sequence
from pathlib import Path

from hadoop_lab.cluster import playbook
from hadoop_lab.cluster.home import Home
from hadoop_lab.cluster.node.logs import log_file
from hadoop_lab.errors import MisuseError


def gather(home: Home, names: Sequence[str], *, are_live: bool) -> list[Path]:
    if remote := [
        it for it in names if it in home.plan["pages"] and it not in home.plan["daemons"]
    ]:
        if are_live or not home.plan["is_controller"]:
            raise MisuseError(f"The {remote[0]} is on another host. Run hlab logs there")
        playbook.run(
            "logs.yml", variables={"hlab_logs": remote, "hlab_logs_folder": str(home.logs)}
        )
    return [log_file(home, name) for name in names]
