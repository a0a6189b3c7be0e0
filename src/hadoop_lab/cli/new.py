import shlex
from pathlib import Path

import click

from hadoop_lab import catalog, output
from hadoop_lab.cli import _options


@click.command()
@click.argument("name", type=click.Path(path_type=Path))
@click.option(
    "--from",
    "original",
    default="wordcount",
    show_default=True,
    metavar="JOB",
    shell_complete=_options.starting_with(_options.library_jobs),
    help="The job to copy, from `hlab jobs`.",
)
@click.option("--assignment", is_flag=True, help="Start an assignment, with JOB as its solution.")
def command(name: Path, original: str, assignment: bool) -> None:
    """Start a job in the folder NAME, with a sample and a test; or an assignment."""
    catalog.start(name, original, assignment)
    folder = shlex.quote(f"./{name}" if str(name).startswith("-") else str(name))
    output.progress(f"Made {name} from {original}. Next:")
    if assignment:
        option = f"--assignment {folder}/{catalog.ASSIGNMENT_FILE}"
        output.result(f"  hlab check {folder}/solution {option}")
        output.result(f"  hlab check {option} --handout {folder}-handout")
        output.result(f"  hlab check SUBMISSIONS {option}")
        return
    if catalog.instructions(str(name)):
        output.result(f"  cat {folder}/README.md")
    else:
        output.result(f"  hlab run --local {folder} {folder}/sample {folder}-output")
    output.result(f'  eval "$(hlab env)" && pytest {folder}')
