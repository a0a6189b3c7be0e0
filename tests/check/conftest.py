import csv
import io

import pytest

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.local import testing
from tests.conftest import NEVER_USED_OFFSET
from tests.support import Lab


def read_table(text):
    rows = csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))
    return {row["submission"] or row["student"]: row for row in rows}


@pytest.fixture(scope="session")
def changeable(cache, tmp_path_factory):
    """An HLAB_HOME to whose jobs' Python a test may add files."""
    made = Lab(testing.install(Home(tmp_path_factory.mktemp("home")), NEVER_USED_OFFSET).root)
    (made.packages,) = made.home.overlay.glob("lib/*/site-packages")
    return made
