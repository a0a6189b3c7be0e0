import click

from hadoop_lab import assets, output
from hadoop_lab.errors import MisuseError
from hadoop_lab.submit.request import Request, launch


# A job has options of its own, so the unknown ones are refused only once it has been loaded.
@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.option("--local", is_flag=True, help="Run without a cluster, on this machine's files.")
@click.option(
    "--reducers",
    type=click.IntRange(0, 10_000),
    metavar="N",
    help="The number of reducers; 0 writes the mappers' output.",
)
@click.option("--overwrite", is_flag=True, help="Replace OUTPUT, once the job has succeeded.")
@click.option("--no-uber", is_flag=True, help="Give each task a container, even in a small job.")
@click.option("-D", "settings", multiple=True, metavar="KEY=VALUE", help="Set a job property.")
@click.option(
    "--file", "files", multiple=True, metavar="PATH", help="Send one more file with the job."
)
@click.option("--counters", metavar="FILE", help="Save all the counters as JSON.")
@click.option("-h", "--help", "show_help", is_flag=True, help="Show this, or with JOB its options.")
@click.argument("words", nargs=-1, type=click.UNPROCESSED, metavar="JOB INPUT... OUTPUT")
def command(
    local: bool,
    reducers: int | None,
    overwrite: bool,
    no_uber: bool,
    settings: tuple[str, ...],
    files: tuple[str, ...],
    counters: str | None,
    show_help: bool,
    words: tuple[str, ...],
) -> None:
    """Run a Pydoop job: a Python file, a folder, or a name from `hlab jobs`.

    Paths are in HDFS, and may be globs or lists with commas. A path that starts with file: is on
    this machine, and is copied in or out.
    """
    context = click.get_current_context()
    if not words and show_help:
        output.result(context.get_help())
        return
    if not words:
        raise click.UsageError("Name a job, its input and its output.")
    if words[0].startswith("-"):
        raise click.UsageError(f"No such option: {words[0]}. A job's own options follow its name.")
    properties = {}
    for setting in settings:
        name, equals, properties[name] = setting.partition("=")
        if not (name and equals):
            raise MisuseError(f"-D {setting} is not a setting. Write it as -D key=value.")
    job, *rest = words
    if not (assets.JOBS / job / "job.py").exists() and _explain_other_kind(job, show_help):
        return
    launch(
        Request(
            job,
            rest,
            local,
            reducers,
            overwrite,
            not no_uber,
            properties,
            files,
            counters,
            show_help,
        )
    )


def _explain_other_kind(job: str, show_help: bool) -> bool:
    from hadoop_lab import catalog

    if not (instructions := catalog.instructions(job)):
        return False
    if not show_help:
        raise MisuseError(f"{job} runs through Hadoop's own commands.\n\n{instructions.strip()}")
    output.result(instructions.strip())
    return True
