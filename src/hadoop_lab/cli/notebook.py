import os
from pathlib import Path

import click

from hadoop_lab import output
from hadoop_lab.cluster.base.hand_over import hand_over
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands.add_ons.jupyter import USUAL_PORT
from hadoop_lab.errors import LabError

QUIET = ["--ServerApp.log_level=ERROR", "--LabApp.log_level=ERROR"]


@click.command()
@click.argument("path", default=".", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    metavar="N",
    help=f"The first port to try; by default {USUAL_PORT}, plus the cluster's port offset.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(path: Path, port: int | None, no_browser: bool) -> None:
    """Open JupyterLab on the cluster. PATH is a folder or a notebook; by default, this folder."""
    from hadoop_lab.cluster.plan.settings import Settings

    home = Home()
    if not (home.plan_file.exists() and "jupyter" in home.plan.add_ons):
        raise LabError("The Jupyter add-on is off. Switch it on: hlab up --with jupyter")
    port = port or USUAL_PORT + (Settings.load(home).overrides.port_offset or 0)
    words = ["jupyter", "lab", f"--port={port}", *QUIET, *["--no-browser"] * no_browser]
    environment = os.environ | home.environment()
    if path.is_dir():
        os.chdir(path)
    else:
        os.chdir(path.parent)
        words.append(f"./{path.name}")
    output.progress(f"Starting JupyterLab in {Path.cwd()}. Stop it with Ctrl-C.")
    hand_over(words, environment)
