import json
from pathlib import Path

import click

from hadoop_lab import output
from hadoop_lab.cli import _options
from hadoop_lab.submit.request import Request, launch
from hadoop_lab.task.spec import TASK_COUNTERS


# A job has options of its own, so the unknown ones are refused only once it has been loaded.
@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.option("--local", is_flag=True, help="Run without a cluster, on this machine's files.")
@click.option(
    "--reducers",
    type=click.IntRange(0, 10_000),
    metavar="N",
    help="The number of reducers; 0 writes the mappers' output.",
)
@click.option("--overwrite", is_flag=True, help="Replace an earlier job's OUTPUT, on success.")
@click.option("--no-uber", is_flag=True, help="Give each task a container, even in a small job.")
@click.option("--queue", metavar="NAME", help="The YARN queue to run in.")
@_options.properties("Set a job property.")
@click.option(
    "--file", "files", multiple=True, metavar="PATH", help="Send one more file with the job."
)
@click.option("--counters", metavar="FILE", help="Save all the counters as JSON.")
@click.option("--trace", is_flag=True, help="Print a few records after each stage.")
@click.option("--trace-key", metavar="KEY", help="Print what each stage does with one key.")
@click.option("-h", "--help", "show_help", is_flag=True, help="Show this, or with JOB its options.")
@_options.job_and_paths("JOB INPUT... OUTPUT")
def command(
    local: bool,
    reducers: int | None,
    overwrite: bool,
    no_uber: bool,
    queue: str | None,
    properties: dict[str, str],
    files: tuple[str, ...],
    counters: str | None,
    trace: bool,
    trace_key: str | None,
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
    job, *rest = words
    if _options.explain_other_kind(job, show_help):
        return
    if counters and not _is_free_for_counters(Path(counters)):
        raise click.UsageError(f"--counters would replace {counters}, which holds something else.")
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
            trace,
            trace_key,
            queue,
        )
    )


def _is_free_for_counters(file: Path) -> bool:
    if not (file.is_file() and file.stat().st_size):
        return True
    with file.open("rb") as content:
        try:
            groups = json.loads(content.read(1 << 20))
            return groups == {} or TASK_COUNTERS in groups
        except (ValueError, TypeError):
            return False
