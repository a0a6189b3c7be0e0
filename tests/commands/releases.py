import pytest

from devtools import release
from hadoop_lab.cluster.plan import releases

VERSION = releases.named(release.CHOSEN).version


def only_on(name):
    return pytest.mark.skipif(name != release.CHOSEN, reason=f"it is about Hadoop {name}")
