"""Prints whether this host's cache, which a bundle filled, is whole."""

import sys
from pathlib import Path

from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.install import steps

# The mark is named after the kit's files as they are now, so a changed one shows too.
cache = Cache(Path(sys.argv[1]))
print("whole" if cache.received.exists() and not steps.due(cache) else "damaged")
