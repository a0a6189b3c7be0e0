"""Pickles a job with all that it uses from the cells, as the kernel has it now."""

import functools
import io
import os
import sys
from collections import defaultdict
from pathlib import PurePath
from types import CodeType, FunctionType, ModuleType
from typing import IO, Any

import cloudpickle
from IPython import get_ipython

from hadoop_lab import flow
from hadoop_lab.errors import LabError
from hadoop_lab.notebook import unpickling

# Each task has its own of these. With a copy, `from random import random` would repeat in all.
PER_PROCESS = ("random", "numpy.random", "sys", "os")
LONGEST_NAME = 255
NO_FILE = "<dynamic-code>"
_CACHED = type(functools.cache(len))


class JobPickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.cells: dict[str, str] = {}  # a file's name for each cell, by IPython's name for it
        self.first_lines: dict[str, set[int]] = defaultdict(set)  # of its code that was pickled
        self.options: list[flow.Option[Any]] = []
        self.texts: set[str] = set()  # any of which may name a file or a module
        self._definitions: dict[str, object] = {}
        self._variables: dict[str, None] = {}
        self._per_process = {
            id(value): (module, name)
            for module in filter(None, map(sys.modules.get, PER_PROCESS))
            for name, value in vars(module).items()
            if not (name.startswith("_") or isinstance(value, type | ModuleType))
        }

    def dump_job(self, job: object) -> None:
        try:
            self.dump(job)
        except Exception as fault:
            raise LabError(
                f"The job uses {self._culprit() or 'a value'}, which cannot be sent to its tasks "
                f"({fault}). Make it where it is used, such as in the mapper's __init__."
            ) from None
        self.dump((dict(self._definitions), list(self.options)))

    def persistent_id(self, value: object) -> None:
        """The one method that pickle calls for strings."""
        if isinstance(value, str | PurePath) and len(text := os.fspath(value)) <= LONGEST_NAME:
            self.texts.add(text)

    def reducer_override(self, value: Any) -> Any:
        if id(value) in self._per_process:
            return getattr, self._per_process[id(value)]
        if isinstance(value, FunctionType) and getattr(value, "__wrapped__", None) is open:
            return getattr, (io, "open")  # IPython's own would show in tracebacks
        if isinstance(value, CodeType):
            # cloudpickle leaves out the file's name, which a traceback needs.
            make, parts = self.dispatch_table[CodeType](value)
            return make, tuple(self._file_of(value) if it == NO_FILE else it for it in parts)
        if isinstance(value, flow.Option):
            self.options.append(value)
        if isinstance(value, type | FunctionType | _CACHED) and value.__module__ == "__main__":
            name = getattr(value, "__name__", "")
            if name not in self._definitions or get_ipython().user_ns.get(name) is value:
                self._definitions[name] = value
            if isinstance(value, _CACHED):
                return unpickling.cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, functools.cached_property):  # it holds a lock
            return functools.cached_property, (value.func,), {"attrname": value.attrname}
        return super().reducer_override(value)

    def _file_of(self, code: CodeType) -> str:
        """A cell's code is in a file named after it, among the job's files."""
        self._variables |= dict.fromkeys(code.co_names)
        if not (label := get_ipython().compile.format_code_name(cell := code.co_filename)):
            return cell
        name = f"cell-{label[1].strip('In[]')}"
        while cell not in self.cells and f"{name}.py" in self.cells.values():
            name += "+"  # code that is run silently gets no number of its own
        self.first_lines[cell].add(code.co_firstlineno)
        return self.cells.setdefault(cell, f"{name}.py")

    def _culprit(self) -> str | None:
        """The last variable that was reached and fails, as those before it may only lead to it."""
        variables = get_ipython().user_ns
        for name in filter(variables.__contains__, reversed(self._variables)):
            try:
                JobPickler(io.BytesIO()).dump(variables[name])
            except Exception:
                return f"`{name}`"
        return None
