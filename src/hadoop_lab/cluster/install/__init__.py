"""Fills HLAB_CACHE: the locked runtime, Hadoop's jars, Pydoop and the kit's Java."""
