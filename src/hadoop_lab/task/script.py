"""`pydoop script`: plain functions as a job's components."""

import inspect
import os
from types import ModuleType
from typing import Any

from pydoop.mapreduce import pipes

from hadoop_lab.task.spec import JobError


class Writer:
    def __init__(self, context: Any, counter_group: str) -> None:
        self.context, self._group = context, counter_group
        self.emit, self.status, self.progress = context.emit, context.set_status, context.progress

    def count(self, what: str, howmany: int = 1) -> None:
        self.context.increment_counter(self.context.get_counter(self._group, what), howmany)


def _component(module: ModuleType, name: str) -> type:
    function: Any = getattr(module, name, None)
    if not callable(function):
        raise JobError(f"it has no function {name}(). Name the functions with -m, -r and -c.")
    arity = len(inspect.signature(function).parameters)
    if arity not in (3, 4):
        raise JobError(f"{name}() must take (key, value, writer) or (key, value, writer, conf).")
    group = os.path.splitext(os.path.basename(module.__file__ or name))[0]

    class Component:
        def __init__(self, context: Any) -> None:
            self.rest = (Writer(context, group), context.job_conf)[: arity - 2]

        def map(self, context: Any) -> Any:
            return function(context.key, context.value, *self.rest)

        def reduce(self, context: Any) -> Any:
            return function(context.key, context.values, *self.rest)

    return Component


def script_factory(module: ModuleType, mapper: str, reducer: str, combiner: str | None) -> Any:
    map_only = reducer == "reducer" and not hasattr(module, reducer)
    return pipes.Factory(
        _component(module, mapper),
        reducer_class=None if map_only else _component(module, reducer),
        combiner_class=_component(module, combiner) if combiner else None,
    )
