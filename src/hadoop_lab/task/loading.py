"""Runs a job's own code as far as its call of `pipes.run_task` or `flow.run`."""

import importlib
import os
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader, SourcelessFileLoader
from types import CodeType, ModuleType
from typing import Any

from pydoop.mapreduce import pipes

from hadoop_lab.task import hashing
from hadoop_lab.task.spec import Entry, JobError, Step

Work = Step | Callable[[Any], None]  # a plain job's one step, or a flow's function

_receivers: list[Callable[[Work], None]] = []
option_values: dict[str, Any] = {}


def hand_over(work: Work) -> None:
    if not _receivers:
        sys.exit(f"This is a MapReduce job. Run it with: hlab run {sys.argv[0]} INPUT OUTPUT")
    _receivers[-1](work)


def _run_task(factory: Any, **arguments: Any) -> None:
    known = {"raw_keys", "raw_values", "private_encoding", "auto_serialize"}
    known |= {"pstats_dir", "pstats_fmt"}
    if unknown := sorted(set(arguments) - known):
        raise JobError(
            f"run_task has no keyword {unknown[0]!r}. It has {', '.join(sorted(known))}."
        )
    hand_over(Step(factory, arguments))


def intercept(receive: Callable[[Work], None]) -> None:
    """From now on, `receive` gets what is passed to `pipes.run_task` or `flow.run`."""
    pipes.run_task = _run_task
    _receivers.append(receive)


def start(entry: Entry, receive: Callable[[Work], None]) -> None:
    """Start the job whose files are in the working directory; `receive` gets its work."""
    intercept(receive)
    hashing.install()
    # A job called numbers.py or csv.py must not stand in for the standard module.
    shadows = entry.module.removesuffix(".py") in sys.stdlib_module_names
    place = len(sys.path) if shadows else 0
    sys.path[place:place] = [os.getcwd(), *map(os.path.abspath, entry.python_path)]
    sys.argv = [entry.module]
    sys.path_importer_cache.clear()  # invalidate_caches() would import 35 modules
    if entry.module.endswith((".py", ".pyc")):
        module = _execute(entry)
    else:
        module = importlib.import_module(entry.module)
    if entry.script:
        from hadoop_lab.task.script import script_factory

        hand_over(Step(script_factory(module, *entry.script)))
    elif module.__name__ != "__main__":
        names = [entry.function] if entry.function else ["__main__", "main"]
        functions = [getattr(module, name) for name in names if hasattr(module, name)]
        if functions:
            functions[0]()
        elif entry.function:
            raise JobError(f"it has no function {entry.function}().")


def _execute(entry: Entry) -> ModuleType:
    path = os.path.abspath(entry.module)
    name = os.path.splitext(os.path.basename(path))[0]
    if path.endswith(".pyc"):
        code = SourcelessFileLoader(name, path).get_code(name)
        assert code is not None
    else:
        source = SourceFileLoader(name, path).get_data(path)
        code = compile(source, path, "exec", dont_inherit=True)
    if not entry.function and not entry.script and _starts_from_guard(code):
        name = "__main__"
    elif name in sys.stdlib_module_names or name == "pydoop" or "." in name:
        name = "hlab_job"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = path
    sys.modules["hlab_job"] = module
    exec(code, vars(module))
    return module


def _starts_from_guard(code: CodeType) -> bool:
    """Whether there is an `if __name__ == "__main__"` block, and no __main__() to prefer."""
    guarded = "__name__" in code.co_names and "__main__" in code.co_consts
    return guarded and "__main__" not in code.co_names


NO_ENTRY = (
    "it never calls pipes.run_task(). Call it from __main__(), from main() or under "
    '`if __name__ == "__main__":`. For a file of plain functions, use `pydoop script`.'
)
