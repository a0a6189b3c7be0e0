"""Runs one step for a controller on another machine, or for Ansible."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import click

from hadoop_lab import output
from hadoop_lab.cluster.node import steps
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NodePlan
from hadoop_lab.errors import LabError


@click.command()
@click.argument("root", type=click.Path(resolve_path=True, path_type=Path))
@click.argument("step")
@click.argument("arguments", nargs=-1)
@click.option("--check", type=bool, default=False)
@click.option("--new-plan", is_flag=True, help="A check has not written it, so it is on stdin.")
def main(root: Path, step: str, arguments: tuple[str, ...], check: bool, new_plan: bool) -> None:
    home = Home(root)
    if new_plan and (plan := NodePlan.parse(json.load(sys.stdin))):
        _as_if_written(home, plan)
    try:
        output.result("\n".join(steps.run(home, step, arguments, check=check)))
    except LabError as fault:
        sys.exit(str(fault))


def _as_if_written(home: Home, plan: NodePlan) -> None:
    from hadoop_lab.cluster.plan import role_files

    conf = Path(click.get_current_context().with_resource(tempfile.TemporaryDirectory()))
    for file, text in role_files.users_files(plan).items():
        (conf / file.name).write_text(text, "utf-8")
    for file in filter(Path.is_file, home.conf.glob("*")):
        shutil.copyfile(file, conf / file.name)
    home.plan, home.conf = plan, conf


main()
