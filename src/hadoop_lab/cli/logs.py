import os
import re

import click

from hadoop_lab.cli import _options
from hadoop_lab.cluster.base.hand_over import hand_over
from hadoop_lab.cluster.plan.daemons import DAEMONS
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import MisuseError


@click.command()
@click.argument(
    "source",
    required=False,
    metavar="[DAEMON or APPLICATION]",
    shell_complete=_options.starting_with(lambda: DAEMONS),
)
@click.option("--lines", "-n", type=click.IntRange(0), help="Only a daemon's last lines.")
@click.option("--follow", "-f", is_flag=True, help="Keep printing as a daemon writes.")
def command(source: str | None, lines: int | None, follow: bool) -> None:
    """Print a daemon's log or an application's. With no name, the end of every daemon's."""
    home = Home()
    environment = os.environ | home.environment()
    if source and (job := re.fullmatch(r"(?:application|job)(_\d+_\d+)", source)):
        from hadoop_lab.cluster.node.applications import wait_for_logs

        application = f"application{job[1]}"
        wait_for_logs(home, application)
        hand_over(["yarn", "logs", "-applicationId", application], environment)
    from hadoop_lab import logs
    from hadoop_lab.cluster import forms

    known = [*home.plan.pages, "client", "supervisor"]
    names = home.plan.named(source.lower(), known) if source else []
    if source and not names:
        raise MisuseError(
            f"{source!r} is neither an id such as application_1700000000000_0001 "
            f"nor one of {', '.join(known)}"
        )
    if lines is None and (follow or not source):
        lines = 10
    cluster = forms.cluster_in(home)
    logs.show(cluster, names or cluster.daemons(), lines, follow)
