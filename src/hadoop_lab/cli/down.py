import click

from hadoop_lab import output


@click.command()
def command() -> None:
    """Stop the cluster and keep its data."""
    from hadoop_lab.cluster import forms

    was_running = forms.cluster_in().down()
    output.progress("Stopped; the data is kept." if was_running else "The cluster is not running.")
