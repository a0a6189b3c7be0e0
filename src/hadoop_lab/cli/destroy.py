import click

from hadoop_lab import output
from hadoop_lab.errors import LabError


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def command(yes: bool) -> None:
    """Stop the cluster and delete its HDFS, settings and logs. The download cache stays."""
    from hadoop_lab.cluster import forms
    from hadoop_lab.cluster.plan.home import Home

    home = Home()
    if not home.settings_file.exists():
        output.progress(f"There is no cluster in {home.root}; nothing was deleted.")
        return
    question = f"Delete the cluster in {home.root}, with every file in its HDFS?"
    if not (yes or output.agrees(question)):
        raise LabError("Nothing was deleted. To delete without being asked: hlab destroy --yes")
    forms.cluster_in(home).destroy()
    output.progress(f"Deleted the cluster in {home.root}.")
