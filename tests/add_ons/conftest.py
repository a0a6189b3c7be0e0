import os
import tempfile

import pytest

from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.plan import add_ons
from tests.support import Lab


@pytest.fixture(scope="session")
def added(cache):
    """One cluster with every add-on, in 6 GB. HLAB_TEST_HOME lends one of yours, as it is."""
    if lent := os.environ.get("HLAB_TEST_HOME"):
        yield Lab(lent)
        return
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        made = Lab(f"{folder}/home")
        options = ["--port-offset", free_offset(), "--memory", "6g"]
        try:
            made.hlab("up", *options, *(f"--with={name}" for name in add_ons.known()))
            yield made
        finally:
            made.hlab("destroy", "--yes")


@pytest.fixture
def sh(added, tmp_path):
    """Types lines in an empty folder. $D is a fresh HDFS folder."""
    type_in = added.shell(tmp_path, D=(folder := added.new_folder()))
    type_in.folder = folder
    return type_in
