import tempfile

import pytest

from hadoop_lab.local.testing import free_offset
from tests.support import Lab


@pytest.fixture(scope="package")
def own(lab):
    """A cluster that these tests may break. Each leaves it usable."""
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        made = Lab(f"{folder}/home")
        made.port_offset = free_offset()
        try:
            made.hlab("up", "--port-offset", made.port_offset, "--memory", "4g")
            made.hdfs.write("kept", b"kept\n")
            yield made
        finally:
            made.hlab("destroy", "--yes")
