import click

from hadoop_lab import output
from hadoop_lab.cluster.plan.home import Home


@click.group()
def command() -> None:
    """Add packages, such as NumPy, to the Python that runs jobs."""


@command.command()
@click.option("--pinned", is_flag=True, help="Take pyarrow as the kit pins it, by sha256.")
@click.argument("requirements", metavar="PACKAGE...", nargs=-1, required=True)
def install(pinned: bool, requirements: tuple[str, ...]) -> None:
    """Install packages, and remember them in the cluster's settings."""
    from hadoop_lab.submit import packages

    (packages.install_pinned if pinned else packages.install)(Home(), requirements)
    _send_to_every_node()
    output.progress("The next job can import them; nothing needs a restart.")


@command.command()
@click.argument("names", metavar="PACKAGE...", nargs=-1, required=True)
def uninstall(names: tuple[str, ...]) -> None:
    """Remove packages that were added."""
    from hadoop_lab.submit import packages

    packages.uninstall(Home(), names)
    _send_to_every_node()


@command.command("list")
def show() -> None:
    """List the packages that jobs can import."""
    from hadoop_lab.submit import packages

    packages.show(Home())


def _send_to_every_node() -> None:
    from hadoop_lab.cluster import forms

    forms.cluster_in().share_packages()
