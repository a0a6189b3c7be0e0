import os
import shutil
import tempfile

import pytest

from devtools import release
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.base.digests import fingerprint
from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.install import steps
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.local import testing
from hadoop_lab.local.testing import Cluster
from tests.support import CHECKOUT, Lab, lacks

NEVER_USED_OFFSET = 14400
# With any of these, a test needs Hadoop's daemons or a browser; or it runs jobs under --local.
SERVERS = {"lab", "own", "added", "cluster", "user", "form", "browser"}
INSTALLS = {"cache", "installed", "lab_for", "run_job", "shared_data"}


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked slow")
    parser.addoption("--no-cluster", action="store_true", help="only tests that start no daemon")
    parser.addoption("--quick", action="store_true", help="of those, few that run a job")


def pytest_collection_modifyitems(config, items):
    def is_left_out(item):
        if item.get_closest_marker("slow") and not config.getoption("--all"):
            return True
        if config.getoption("--quick") and INSTALLS.intersection(item.fixturenames):
            return not item.get_closest_marker("quick") or needs_a_server(item)
        return is_without_cluster(config) and needs_a_server(item)

    config.hook.pytest_deselected(items=list(filter(is_left_out, items)))
    items[:] = [item for item in items if not is_left_out(item)]


def is_without_cluster(config):
    return config.getoption("--quick") or config.getoption("--no-cluster")


def needs_a_server(item):
    asked = item.callspec.params if hasattr(item, "callspec") else {}
    return bool(asked.get("on_cluster") or SERVERS.intersection(item.fixturenames))


@pytest.fixture(scope="session")
def shared_data():
    """Public data sets, kept beside the checkout or where HLAB_TEST_DATA says."""
    folder = CHECKOUT.parent / os.environ.get("HLAB_TEST_DATA", "shared/data")
    if not folder.is_dir():
        lacks(folder)
    return folder


@pytest.fixture(scope="session")
def cache():
    """The user's cache, filled."""
    filled = Cache(release=release.CHOSEN)
    steps.ensure_all(filled)
    return filled


@pytest.fixture(scope="session")
def installed():
    """An HLAB_HOME whose daemons never start, for --local. It is kept for the next run."""
    root = Cache().root / f"test-home-{fingerprint(str(CHECKOUT), release.CHOSEN)}"
    return Lab(testing.install(Home(root), NEVER_USED_OFFSET, release.CHOSEN).root)


@pytest.fixture(scope="session")
def lab(cache, pytestconfig):
    """The one real cluster that tests share. HLAB_TEST_HOME lends one of yours instead."""
    if is_without_cluster(pytestconfig):
        pytest.skip("it runs a job on the cluster")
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


@pytest.fixture
def lab_for(request):
    """The HLAB_HOME in which to run some words: no cluster is started for --local."""
    return lambda words: request.getfixturevalue("installed" if "--local" in words else "lab")


@pytest.fixture(scope="session")
def cluster(lab):
    """Points the kit's pytest plug-in, and so `run_job`, at the shared cluster."""
    return Cluster(lab.home)


@pytest.fixture(scope="session")
def hlab_home(installed):
    return installed.home


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        lacks("chromium on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    # A name of someone else's that leads to this machine, as DNS rebinding would make one.
    quiet.append("--host-resolver-rules=MAP foreign.test 127.0.0.1")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture(scope="session")
def own(cache):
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
    """$D is a fresh HDFS folder."""
    type_in = lab.shell(tmp_path, D=(folder := lab.new_folder()))
    type_in.folder = folder
    yield type_in
    lab.hdfs.delete(folder, recursive=True)
