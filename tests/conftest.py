import os
import shutil
import tempfile

import pytest

from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.install import steps
from hadoop_lab.local.testing import Cluster
from tests.support import CHECKOUT, Lab


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked slow")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all"):
        slow = [item for item in items if item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if item not in slow]


@pytest.fixture(scope="session")
def shared_data():
    """Public data sets, kept beside the checkout or where HLAB_TEST_DATA says."""
    folder = CHECKOUT.parent / os.environ.get("HLAB_TEST_DATA", "shared/data")
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{folder} is missing")
    return folder


@pytest.fixture(scope="session")
def cache():
    """The user's cache, filled."""
    filled = Cache()
    steps.ensure_all(filled)
    return filled


@pytest.fixture(scope="session")
def lab(cache):
    """The one real cluster that tests share. HLAB_TEST_HOME lends one of yours instead."""
    if lent := os.environ.get("HLAB_TEST_HOME"):
        Lab(lent).hlab("up")
        yield Lab(lent)
        return
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        made = Lab(f"{folder}/home")
        try:
            made.hlab("up", "--port-offset", free_offset())
            yield made
        finally:
            made.hlab("destroy", "--yes")


@pytest.fixture(scope="session")
def cluster(lab):
    """Points the kit's pytest plug-in, and so `run_job`, at the shared cluster."""
    return Cluster(lab.home)


@pytest.fixture(scope="session")
def hlab_home(lab):
    return lab.home


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    # A name of someone else's that leads to this machine, as DNS rebinding would make one.
    quiet.append("--host-resolver-rules=MAP foreign.test 127.0.0.1")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture(scope="session")
def own(lab):
    """A cluster that tests may break. Each leaves it usable."""
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        made = Lab(f"{folder}/home")
        made.port_offset = free_offset()
        try:
            made.hlab("up", "--port-offset", made.port_offset, "--memory", "4g")
            made.hdfs.write("kept", b"kept\n")
            yield made
        finally:
            made.hlab("destroy", "--yes")


@pytest.fixture
def sh(lab, tmp_path):
    """Types lines into a shell that has had eval "$(hlab env)". $D is a fresh HDFS folder."""
    folder = lab.new_folder()

    def type_in(lines, env=None, **options):
        env = {"D": folder} | (env or {})
        return lab.run("bash", "-eo", "pipefail", "-c", lines, cwd=tmp_path, env=env, **options)

    type_in.folder = folder
    yield type_in
    lab.hdfs.delete(folder, recursive=True)
