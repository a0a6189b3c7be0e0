"""Lays a job in cells out as a job in a file, with links to the notebook's neighbours.

`hlab run` then sends the neighbours that the job needs, as it does for any file.
"""

import ast
import linecache
import os
import sys
from collections.abc import Collection, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from IPython import get_ipython

from hadoop_lab import file_uris
from hadoop_lab.errors import LabError, MisuseError

MAIN = """\
from hadoop_lab.notebook import unpickling

NEEDED = {needed!a}

if __name__ == "__main__":
    unpickling.start({pickled!a})
"""


class Written(NamedTuple):
    arguments: list[str]  # for hlab run
    flags_usually_on: set[str]  # the job's own options that False must switch off


def write(job: object, folder: Path, paths: Sequence[str]) -> Written:
    _require_job(job)
    from hadoop_lab.notebook import pickling

    folder.mkdir()
    # IPython has counted the running cell already.
    main = folder / f"notebook-{get_ipython().execution_count - 1}.py"
    with (pickled := main.with_suffix(".pickle")).open("wb") as file:
        (pickler := pickling.JobPickler(file)).dump_job(job)
    for cell, name in pickler.cells.items():
        (folder / name).write_text(_used_part(cell, pickler.first_lines[cell]), "utf-8")
    neighbours = set(os.listdir())
    needed = sorted({*pickler.cells.values(), *_files_named(pickler.texts, neighbours)})
    main.write_text(MAIN.format(needed=needed, pickled=pickled.name))
    data = {os.path.relpath(file_uris.plain(path) or ".") for path in paths}
    for name in neighbours - {*os.listdir(folder), *filter(os.path.isdir, data)}:
        (folder / name).symlink_to(Path.cwd() / name)
    # Tasks' Python does not see Jupyter's packages.
    library = os.path.dirname(sys.modules["cloudpickle"].__file__ or "")
    usually_on = {option.name for option in pickler.options if option.default is True}
    return Written([f"--file={library}", str(main)], usually_on)


def _require_job(job: object) -> None:
    if not (find_spec("pydoop") and find_spec("cloudpickle")):
        raise LabError(
            "A job in cells needs the kernel of `hlab notebook`. In this one, start its cell with "
            '%%writefile job.py, and run "job.py"'
        )
    from pydoop.mapreduce import api

    from hadoop_lab.notebook.unpickling import count_arguments

    is_function = callable(job) and not isinstance(job, type)
    if not (isinstance(job, api.Factory) or (is_function and count_arguments(job) < 2)):  # type: ignore[arg-type]
        raise MisuseError(
            f"{job!r:.100} is not a job. Give pipes.Factory(Mapper, Reducer), a function such as "
            "steps(job) or __main__(), or the name of a file or a library job"
        )


def _used_part(cell: str, first_lines: Collection[int]) -> str:
    """The rest is blank, since the files that it names are not the job's."""
    lines = linecache.getlines(cell)
    kept = ["\n"] * len(lines)
    for statement in ast.parse("".join(lines)).body:
        start = min(it.lineno for it in [statement, *getattr(statement, "decorator_list", ())])
        if any(start <= line <= (statement.end_lineno or 0) for line in first_lines):
            kept[start - 1 : statement.end_lineno] = lines[start - 1 : statement.end_lineno]
    return "".join(kept)


def _files_named(texts: Collection[str], neighbours: Collection[str]) -> Iterator[str]:
    """The files and modules that the job's values name, such as an import of an earlier cell."""
    for text in (it.removeprefix("./") for it in texts):
        if text.partition("/")[0] in neighbours and os.path.isfile(text):
            yield text
        if _is_imported_from_here(module := text.partition(".")[0]):
            yield module


def _is_imported_from_here(name: str) -> bool:
    module, path = sys.modules.get(name), os.path.abspath(name)
    return getattr(module, "__file__", "") == f"{path}.py" or path in getattr(
        module, "__path__", ()
    )
