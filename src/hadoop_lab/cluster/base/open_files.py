"""A JVM sizes a table by the limit on open files, which some container engines set near 2**30."""

import sys

MOST = 65536


def cap() -> None:
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, MOST),) * 2)
