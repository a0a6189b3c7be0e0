"""The install, as steps that the playbook runs in this order. Each can run again harmlessly."""

from functools import partial

from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.install import add_ons, jars, java, runtime, wheels

# Whether each is current, and what makes it so.
STEPS = {
    "runtime": (runtime.is_linked, runtime.link),
    "jars": (jars.is_current, jars.install),
    "wheels": (wheels.is_current, wheels.install),
    "packages": (runtime.is_filled, runtime.fill),
    "java": (java.is_current, java.install),
}


def ensure(cache: Cache, name: str, *, check: bool = False) -> bool:
    """Run a step, or an add-on's, if it is due, and tell whether it was."""
    of_add_on = partial(add_ons.is_current, name=name), partial(add_ons.install, name=name)
    is_current, install = STEPS.get(name, of_add_on)
    if is_current(cache):
        return False
    if not check:
        with cache.writing():
            if not is_current(cache):  # another installer may have done it meanwhile
                install(cache)
    return True


def names(cache: Cache) -> list[str]:
    return [*STEPS, *cache.add_ons]


def ensure_all(cache: Cache) -> None:
    for name in names(cache):
        ensure(cache, name)


def due(cache: Cache) -> list[str]:
    return [name for name in names(cache) if ensure(cache, name, check=True)]
