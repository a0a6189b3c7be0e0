"""The install, as steps that the playbook runs in this order. Each can run again harmlessly."""

from collections.abc import Callable
from typing import NamedTuple

from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.install import jars, java, runtime, wheels


class Step(NamedTuple):
    is_current: Callable[[Cache], bool]
    install: Callable[[Cache], None]


STEPS = {
    "runtime": Step(runtime.is_linked, runtime.link),
    "jars": Step(jars.is_current, jars.install),
    "wheels": Step(wheels.is_current, wheels.install),
    "packages": Step(runtime.is_filled, runtime.fill),
    "java": Step(java.is_current, java.install),
}


def ensure(cache: Cache, name: str, *, check: bool = False) -> bool:
    """Run a step if it is due, and tell whether it was."""
    step = STEPS[name]
    if step.is_current(cache):
        return False
    if not check:
        with cache.writing():
            if not step.is_current(cache):  # another installer may have done it meanwhile
                step.install(cache)
    return True


def ensure_all(cache: Cache) -> None:
    for name in STEPS:
        ensure(cache, name)


def due(cache: Cache) -> list[str]:
    return [name for name, step in STEPS.items() if not step.is_current(cache)]
