"""The install, as steps that the playbook runs in this order. Each can run again harmlessly."""

from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.install import jars, java, runtime, wheels

# Whether each is current, and what makes it so.
STEPS = {
    "runtime": (runtime.is_linked, runtime.link),
    "jars": (jars.is_current, jars.install),
    "wheels": (wheels.is_current, wheels.install),
    "packages": (runtime.is_filled, runtime.fill),
    "java": (java.is_current, java.install),
}


def ensure(cache: Cache, name: str, *, check: bool = False) -> bool:
    """Run a step if it is due, and tell whether it was."""
    is_current, install = STEPS[name]
    if is_current(cache):
        return False
    if not check:
        with cache.writing():
            if not is_current(cache):  # another installer may have done it meanwhile
                install(cache)
    return True


def ensure_all(cache: Cache) -> None:
    for name in STEPS:
        ensure(cache, name)


def due(cache: Cache) -> list[str]:
    return [name for name in STEPS if ensure(cache, name, check=True)]
