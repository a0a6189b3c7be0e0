"""A task's own working folder and environment, as a container would give them."""

import builtins
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NoReturn

from hadoop_lab.task.spec import Framework, Spec


def enter(folder: str, shared: Iterable[str], framework: Framework, spec: Spec) -> None:
    """Move to a new folder, with the job's files and a link to all that the `shared` ones hold."""
    folder = os.path.abspath(folder)
    work, temporary = os.path.join(folder, "work"), os.path.join(folder, "tmp")
    os.makedirs(work)
    os.mkdir(temporary)
    for name, content in spec.files.items():
        path = os.path.join(work, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb", opener=partial(os.open, mode=0o700)) as file:
            file.write(content)
    for source in filter(os.path.isdir, shared):
        for name in os.listdir(source):
            link = os.path.join(work, name)
            if not (name.startswith("attempt_") or name == "tmp" or os.path.lexists(link)):
                os.symlink(os.path.abspath(os.path.join(source, name)), link)
    os.chdir(work)
    os.environ.update(PWD=work, TMPDIR=temporary)
    if "tempfile" in sys.modules:
        sys.modules["tempfile"].tempdir = None  # type: ignore[attr-defined]
    set_variables(spec.environment)
    report_missing_files(work, spec.left_behind, framework.fail)


def set_variables(variables: Mapping[str, str]) -> None:
    """In order, and with $NAME or ${NAME} replaced, as the shell of Pydoop's launcher does."""
    for name, value in variables.items():
        found = enumerate(parts(value))
        os.environ[name] = "".join(os.getenv(part, "") if n % 2 else part for n, part in found)
    if "PYTHONPATH" in variables:
        sys.path[:0] = map(os.path.abspath, filter(None, os.environ["PYTHONPATH"].split(":")))


def parts(value: str) -> list[str]:
    """Text, alternating with the names of variables."""
    found = re.split(r"(?<!\\)\$(\w+|\{\w+\})", value)
    return [it.strip("{}") if n % 2 else it.replace("\\$", "$") for n, it in enumerate(found)]


def report_missing_files(
    work: str, left_behind: frozenset[str], fail: Callable[[str], NoReturn]
) -> None:
    """A job that asks whether a file exists would take "it was not sent" for "no"."""

    def reporting(function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            try:
                return function(*arguments, **keywords)
            except FileNotFoundError as fault:
                if isinstance(fault.filename, str | os.PathLike):
                    check(os.path.relpath(fault.filename, work))
                raise

        return call

    def check(name: str) -> None:
        if name in left_behind:
            fail(
                f"The job looked for {name}, which is beside it but was not sent, as its code "
                "does not name it. Run the job's whole folder, or add: --file PATH"
            )
        if folder := os.path.dirname(name):
            check(folder)

    if left_behind:
        os.stat = reporting(os.stat)
        builtins.open = io.open = reporting(io.open)
