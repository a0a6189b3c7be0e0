"""Prints the built folders that are whole in this host's cache, which bundles have filled."""

import sys
from pathlib import Path

from hadoop_lab import assets
from hadoop_lab.cluster.base.cache import Cache, locked_releases
from hadoop_lab.cluster.install import add_ons, steps

for cache in (Cache(Path(sys.argv[1]), release=it) for it in locked_releases()):
    # The mark is named after the kit's files as they are now, so a changed one shows too.
    if cache.received.exists() and not steps.due(cache):
        whole = (it.name for it in assets.ADD_ONS.iterdir() if add_ons.is_current(cache, it.name))
        print(cache.java, *map(cache.add_on, whole), sep="\n")
