"""The fixtures `run_job` and `cluster`, and the flag --on-cluster. See docs/testing.md."""

import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import pytest

from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.local import testing


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--on-cluster", action="store_true", help="run_job uses real HDFS and YARN, not --local"
    )


@pytest.fixture(scope="session")
def cluster() -> Iterator[testing.Cluster]:
    """Your cluster if it is up; otherwise a new one, destroyed when the tests end."""
    yours = testing.Cluster(Home())
    if yours.hlab("status", check=False).returncode == 0:
        yield yours
        return
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        made = testing.Cluster(Home(Path(folder, "home")))
        try:
            made.hlab("up", "--port-offset", free_offset())
            yield made
        finally:
            made.hlab("destroy", "--yes")


@pytest.fixture(scope="session")
def hlab_home() -> Iterator[Home]:
    """An install whose Python runs local jobs: yours, or else a new one. No daemon is started."""
    if Home().plan_file.exists():
        yield Home()
        return
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        home = Home(Path(folder, "home").resolve())
        try:
            yield testing.install(home, free_offset())
        finally:
            testing.Cluster(home).hlab("destroy", "--yes")


@pytest.fixture
def run_job(request: pytest.FixtureRequest) -> Callable[..., testing.Result]:
    """run_job(JOB, INPUT..., options=, reducers=, properties=) gives the job's Result.

    JOB is a library name, or a path from the test's folder. An INPUT is a list of lines, a text,
    bytes, a Path, or a dict of file names and contents.
    """

    def run(
        job: str | Path,
        *inputs: testing.Input,
        options: Sequence[object] = (),
        reducers: int | None = None,
        properties: Mapping[str, object] | None = None,
        on_cluster: bool | None = None,
        uber: bool = True,
    ) -> testing.Result:
        __tracebackhide__ = True
        if on_cluster is None:
            on_cluster = request.config.getoption("--on-cluster")
        get = request.getfixturevalue
        beside = request.path.parent / job
        return testing.run_job(
            get("cluster").home if on_cluster else get("hlab_home"),
            os.path.normpath(beside) if beside.exists() else job,
            inputs,
            options,
            local=not on_cluster,
            reducers=reducers,
            uber=uber,
            properties={name: str(value) for name, value in (properties or {}).items()},
        )

    return run
