"""Runs one step for a controller on another machine, or for Ansible."""

import sys
from pathlib import Path

import click

from hadoop_lab import output
from hadoop_lab.cluster.node import steps
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError


@click.command()
@click.argument("root", type=click.Path(resolve_path=True, path_type=Path))
@click.argument("step", type=click.Choice([name for name in vars(steps.Steps) if name[0] != "_"]))
@click.argument("arguments", nargs=-1)
@click.option("--check", type=bool, default=False)
def main(root: Path, step: str, arguments: tuple[str, ...], check: bool) -> None:
    try:
        output.result("\n".join(steps.run(Home(root), step, arguments, check=check)))
    except LabError as fault:
        sys.exit(str(fault))


main()
