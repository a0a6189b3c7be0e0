import shutil
import sys
from pathlib import Path

import click

from hadoop_lab import output
from hadoop_lab.cli import _options
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError, MisuseError


def _deeper_causes(said: str) -> list[str]:
    from hadoop_lab import diagnose

    if not Home().plan_file.exists():
        return []
    return [
        str(it)
        for it in diagnose.examine(Home(), diagnose.RULES_FOR_A_FAILED_START)
        if it.cause not in said
    ]


def _tell_of_edited_workers(home: Home) -> None:
    from hadoop_lab.cluster.plan import workers_file

    try:
        if home.last_plan():
            workers_file.require_as_planned(home)
    except LabError as fault:
        output.progress(str(fault))


@click.command()
@click.option("--workers", metavar="N", help="DataNode and NodeManager pairs on this machine.")
@click.option("--memory", metavar="SIZE", help="One budget for daemons and jobs, such as 4g.")
@click.option("--hadoop", metavar="2|3", help="The release: 2.10.2, the default, or 3.4.2.")
@click.option(
    "--ha/--no-ha", default=None, help="Two NameNodes and two ResourceManagers, with failover."
)
@click.option("--yes", "-y", is_flag=True, help="Do not ask before an upgrade or a rollback.")
@click.option("--port-offset", metavar="N", help="Add N to every port, for a second cluster.")
@click.option(
    "--with", metavar="NAME", multiple=True, help="Add spark, hive, pig or jupyter. Repeatable."
)
@click.option("--without", metavar="NAME", multiple=True, help="Take one off, and keep its data.")
@_options.properties("Set a Hadoop property. A key of your own names its file: core-site:my.key=1.")
@click.option(
    "--unset",
    metavar="KEY",
    multiple=True,
    help="Forget a saved property, or an option such as memory.",
)
@click.option("--docker", is_flag=True, help="Run the cluster in containers; macOS needs this.")
@click.option(
    "-i",
    "--inventory",
    type=click.Path(exists=True, path_type=Path),
    help="An Ansible inventory with the groups master and workers.",
)
@click.option(
    "--bundle",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Install from a file that hlab bundle wrote, with no network.",
)
def command(inventory: Path | None, bundle: Path | None, **options: object) -> None:
    """Install, configure and start the cluster. Choices are remembered."""
    from hadoop_lab.cluster import forms
    from hadoop_lab.cluster.plan import add_ons
    from hadoop_lab.snapshot import journal

    if bundle:
        from hadoop_lab.cluster.base.cache import Cache
        from hadoop_lab.cluster.install.bundle import install

        install(bundle, Cache())
    _tell_of_edited_workers(Home())
    try:
        journal.undo_if_cut_short(Home())
        forms.up(Home(), options, inventory, output.agrees)
    except MisuseError:
        raise
    except LabError as fault:
        raise LabError(*fault.args, *_deeper_causes(str(fault))) from None
    home = Home()
    if not home.plan_file.exists():  # the inventory chose another folder; the playbook named it
        return
    hlab = "hlab" if shutil.which("hlab") else home.hlab
    output.progress("The cluster is up.")
    for title, daemon in {
        "HDFS": "namenode",
        "YARN": "resourcemanager",
        "History": "historyserver",
    }.items():
        output.result(f"{title:8} {home.url(daemon)}")
    if home.plan.launchers:
        added = (it for add_on in add_ons.named(home.plan.add_ons) for it in add_on.launchers)
        output.result(f"{'Add-ons':8} {', '.join(added)}")
    if sys.stderr.isatty() and shutil.which("hdfs") != str(home.hadoop / "bin" / "hdfs"):
        output.progress(f'Next, put Hadoop\'s commands on your PATH: eval "$({hlab} env)"')
