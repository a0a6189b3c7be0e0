"""Options and arguments that several verbs share, with their shell completion."""

from collections.abc import Callable, Iterable
from typing import Any

import click

from hadoop_lab import assets, output
from hadoop_lab.errors import MisuseError

Completer = Callable[[click.Context, click.Parameter, str], list[Any]]


def starting_with(choices: Callable[[], Iterable[str]]) -> Completer:
    return lambda _, __, typed: [choice for choice in choices() if choice.startswith(typed)]


def library_jobs() -> list[str]:
    from hadoop_lab import catalog

    return catalog.names()


def properties(help: str) -> Callable[[Any], Any]:
    def split(_: click.Context, __: click.Parameter, typed: tuple[str, ...]) -> dict[str, str]:
        for pair in typed:
            if "=" not in pair[1:]:
                raise MisuseError(f"-D {pair} is not a setting. Write it as -D key=value.")
        return dict(pair.split("=", 1) for pair in typed)

    def names() -> list[str]:
        from hadoop_lab.cluster.base.cache import read_lock

        return list(read_lock("properties")["names"])

    return click.option(
        "-D",
        "properties",
        metavar="KEY=VALUE",
        multiple=True,
        callback=split,
        shell_complete=starting_with(names),
        help=help,
    )


def job_and_paths(metavar: str) -> Callable[[Any], Any]:
    def complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        jobs = starting_with(library_jobs)(context, parameter, typed)
        return jobs if jobs and not context.params.get("words") else [CompletionItem(typed, "file")]

    return click.argument(
        "words", nargs=-1, type=click.UNPROCESSED, metavar=metavar, shell_complete=complete
    )


def explain_other_kind(job: str, is_asked: bool = False) -> bool:
    """A library job that is not Pydoop's has instructions: shown if asked for, else an error."""
    if (assets.JOBS / job / "job.py").exists():
        return False
    from hadoop_lab import catalog

    if not (instructions := catalog.instructions(job)):
        return False
    if not is_asked:
        raise MisuseError(f"{job} runs through Hadoop's own commands.\n\n{instructions.strip()}")
    output.result(instructions.strip())
    return True
