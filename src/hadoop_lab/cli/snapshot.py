from pathlib import Path

import click

from hadoop_lab import output
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError


@click.group()
def command() -> None:
    """Keep the cluster's HDFS and settings in one file, or get them back."""


@command.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def save(file: Path) -> None:
    """Write FILE. A running cluster stops meanwhile."""
    from hadoop_lab.snapshot import steps

    steps.save(Home(), file)
    output.progress(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@command.command()
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path, yes: bool) -> None:
    """Replace the cluster's HDFS and settings with FILE's, and start it."""
    from hadoop_lab.snapshot import steps

    def confirm() -> None:
        if not (yes or output.agrees(f"Replace every file in the HDFS of {Home().root}?")):
            raise LabError("Nothing was changed. To restore without being asked, add --yes")

    steps.restore(Home(), file, confirm)
    output.progress(f"Restored {file}. The cluster is up.")
