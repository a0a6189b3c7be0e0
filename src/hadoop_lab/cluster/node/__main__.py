"""The node's steps, as the Ansible roles call them. Each prints "changed" or "ok"."""

import sys
from collections.abc import Callable
from pathlib import Path

import click

from hadoop_lab import output
from hadoop_lab.cluster.home import Home
from hadoop_lab.cluster.node import layout, lifecycle, storage
from hadoop_lab.errors import LabError


def _start_group(home: Home, group: str, check: bool) -> list[str]:
    names = [name for name, daemon in home.plan["daemons"].items() if daemon["group"] == group]
    return lifecycle.start(home, names, check=check)


STEPS: dict[str, Callable[[Home, bool], object]] = {
    "link": lambda home, check: layout.link(home, check=check),
    "format": lambda home, check: storage.format_once(home, check=check),
    "start-master": lambda home, check: _start_group(home, "master", check),
    "start-worker": lambda home, check: _start_group(home, "workers", check),
    "settle": lambda home, check: not check and lifecycle.settle(home),
}


@click.command()
@click.argument("root", type=Path)
@click.argument("step", type=click.Choice(list(STEPS)))
@click.option("--check", type=bool, default=False)
def main(root: Path, step: str, check: bool) -> None:
    home = Home(root)
    try:
        with lifecycle.exclusive(home.run):
            output.result("changed" if STEPS[step](home, check) else "ok")
    except LabError as fault:
        sys.exit(str(fault))


main()
