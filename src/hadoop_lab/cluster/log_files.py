"""Daemons' logs as files on this machine, fetched first if they are on other hosts."""

from collections.abc import Sequence
from pathlib import Path

from hadoop_lab.cluster import playbook
from hadoop_lab.cluster.docker import engine
from hadoop_lab.cluster.home import CONTAINER_HOME, Home
from hadoop_lab.cluster.node.logs import log_file
from hadoop_lab.errors import MisuseError


def gather(home: Home, names: Sequence[str], *, are_live: bool) -> list[Path]:
    if remote := [
        it for it in names if it in home.plan["pages"] and it not in home.plan["daemons"]
    ]:
        if are_live or not home.plan["is_controller"]:
            raise MisuseError(f"The {remote[0]} is on another host. Run hlab logs there")
        if not home.docker:
            variables = {"hlab_logs": remote, "hlab_logs_folder": str(home.logs)}
            playbook.run(home, "logs.yml", variables=variables)
    for name in names if home.docker else ():
        _copy_from_container(home, name)
    return [log_file(home, name) for name in names]


def _copy_from_container(home: Home, name: str) -> None:
    daemon, _, worker = name.partition("@")
    container = f"{home.docker}-{worker or ('client' if daemon == 'client' else 'master')}"
    inside = log_file(Home(Path(CONTAINER_HOME)), daemon)
    engine.docker("cp", f"{container}:{inside}", str(log_file(home, name)))
