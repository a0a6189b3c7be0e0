"""Prints the add-ons in this host's cache, which a bundle filled, and whether the rest is whole."""

import sys
from pathlib import Path

from hadoop_lab import assets
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.install import add_ons, steps

# The mark is named after the kit's files as they are now, so a changed one shows too.
cache = Cache(Path(sys.argv[1]))
print(*(it.name for it in assets.ADD_ONS.iterdir() if add_ons.is_current(cache, it.name)))
print("whole" if cache.received.exists() and not steps.due(cache) else "damaged")
