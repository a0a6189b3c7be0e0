"""Starts a job that was written in cells: where `hlab run` loads it, and in each task."""

import functools
import inspect
import pickle
import sys
from collections.abc import Callable
from typing import Any

from pydoop.mapreduce import api, pipes

from hadoop_lab import flow


def start(path: str) -> None:
    with open(path, "rb") as file:
        pickles = pickle.Unpickler(file)
        job, (definitions, options) = pickles.load(), pickles.load()
    # Steps, keys and values are pickled with their classes' names, which must lead somewhere.
    vars(sys.modules["__main__"]).update(definitions)
    flow.options.declared.update({option.name: option for option in options})
    if isinstance(job, api.Factory):
        pipes.run_task(job)
    elif count_arguments(job):
        flow.run(job)
    else:
        job()


def count_arguments(function: Callable[..., object]) -> int:
    """Those that it must be given."""
    parameters = inspect.signature(function).parameters.values()
    return sum(it.default is it.empty and it.kind <= it.POSITIONAL_OR_KEYWORD for it in parameters)


def cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)
