import os

import click

from hadoop_lab import output
from hadoop_lab.cluster.base.hand_over import hand_over
from hadoop_lab.cluster.plan.home import Home


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Open your shell with Hadoop on PATH. ARGUMENTS go to it: hlab shell -c 'hdfs dfs -ls'."""
    environment = os.environ | Home().environment()
    shell = os.environ.get("SHELL") or os.environ.get("COMSPEC") or "/bin/bash"
    if not arguments:
        output.progress("Hadoop's commands are on PATH in this shell. Leave it with: exit")
    hand_over([shell, *arguments], environment)
