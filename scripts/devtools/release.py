"""The release of Hadoop on which tests, benchmarks and the other tools run."""

import os

from hadoop_lab.cluster.plan import releases

CHOSEN = releases.named(os.environ.get("HLAB_TEST_HADOOP")).name
OPTIONS = [f"--hadoop={CHOSEN}"] * ("HLAB_TEST_HADOOP" in os.environ)  # of hlab up
VERSION = releases.named(CHOSEN).version
PORTS = releases.named(CHOSEN).ports
KNOWS_CAPITALS = releases.named(CHOSEN).knows_capitals
