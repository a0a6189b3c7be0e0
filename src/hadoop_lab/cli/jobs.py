import click

from hadoop_lab import catalog, output


@click.command()
def command() -> None:
    """List the library's jobs."""
    rows = ([name, catalog.summary(name)] for name in catalog.names())
    output.table(["", ""], rows)
    output.progress(
        "\nRead about one: hlab run NAME --help\nCopy one, with a sample: hlab new MINE --from NAME"
    )
