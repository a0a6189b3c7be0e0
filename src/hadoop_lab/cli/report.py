import os
from importlib.util import find_spec
from pathlib import Path

import click

from hadoop_lab import output
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError


@click.command()
@click.argument("application", required=False)
@click.option(
    "-o",
    "--output",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write it; by default, a file here that is named after the job's id.",
)
def command(application: str | None, file: Path | None) -> None:
    """Write a finished job's report as one HTML file. With no id, the latest job's.

    A job of several steps is reported whole, whichever step's id is given.
    """
    from hadoop_lab.report import history

    if not find_spec("matplotlib"):
        raise LabError("This node cannot draw. Run hlab report where you ran hlab up")
    run = history.fetch(Home(), application)
    os.environ.pop("MPLBACKEND", None)  # Jupyter's is not installed here, and SVG needs none
    from hadoop_lab.report import page  # matplotlib, which an error need not wait for

    file = file or Path(f"{run.asked.summary['id']}.html")
    try:
        file.write_text(page.render(run), "utf-8", "replace")
    except OSError as fault:
        raise LabError(f"Could not write {file}: {fault.strerror}") from None
    output.result(str(file))
