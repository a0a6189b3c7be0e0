import sys
from pathlib import Path

import click

from hadoop_lab.cluster.plan.home import Home


@click.command()
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
def command(files: tuple[Path, ...]) -> None:
    """Rewrite Python 2 scripts and jobs as Python 3.

    The modules beside them that they import are converted too. Each old file is kept as FILE.bak.
    """
    from hadoop_lab.conversion import files as converting

    sys.exit(converting.run(Home(), files))
