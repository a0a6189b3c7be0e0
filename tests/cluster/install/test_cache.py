import shutil
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from devtools.lock.hadoop import refuse_duplicate_classes
from hadoop_lab import assets
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.install import jars, steps
from hadoop_lab.cluster.plan import releases
from hadoop_lab.errors import LabError
from tests.support import run


@pytest.fixture
def copy(cache, tmp_path):
    """A cache with the downloads and the wheels, and nothing built from them."""
    partial = Cache(tmp_path / "cache")
    shutil.copytree(cache.jars, partial.jars)
    shutil.copytree(cache.wheels, partial.wheels)
    partial.downloads.mkdir()
    for archive in cache.downloads.iterdir():
        (partial.downloads / archive.name).symlink_to(archive)
    yield partial
    shutil.rmtree(partial.root)


def install(cache, step, *wrapper):
    code = "import sys; from pathlib import Path; from hadoop_lab.cluster.install import steps\n"
    code += "print(steps.ensure(steps.Cache(Path(sys.argv[1])), sys.argv[2]))"
    return run(*wrapper, sys.executable, "-c", code, cache.root, step)


def test_two_installers_fill_one_cache_at_once_with_no_network(copy):
    offline = ("unshare", "--map-root-user", "--net")

    def install_all(_):
        return [install(copy, step, *offline).stdout.strip() for step in steps.STEPS]

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(install_all, range(2))
    assert "True" in first + second
    assert not steps.due(copy)
    imports = "import pydoop.mapreduce.pipes as p; print(p.__file__)"
    assert run(copy.runtime / "bin" / "python", "-c", imports).stdout.startswith(str(copy.runtime))


@pytest.mark.slow
def test_a_corrupt_jar_is_named_and_fetched_again(copy):
    install(copy, "runtime")
    jar = copy.jars / f"hadoop-common-{releases.named(copy.release).version}.jar"
    good = jar.read_bytes()
    jar.write_bytes(good[:1000])
    assert f"{jar} is corrupt" in install(copy, "jars").stderr
    assert jar.read_bytes() == good


def test_no_class_is_in_two_jars(cache, tmp_path):
    locked = [cache.jars / name for name in jars.class_path(cache)]
    with zipfile.ZipFile(tmp_path / "twin.jar", "w") as twin:
        twin.writestr("org/apache/hadoop/io/Text.class", b"")
    with pytest.raises(LabError) as refusal:
        refuse_duplicate_classes([*locked, tmp_path / "twin.jar"])
    common = f"hadoop-common-{releases.named(cache.release).version}.jar"
    assert refusal.value.args == (f"{common} and twin.jar share 1 classes: drop one",)


def test_the_locks_name_no_host():
    assert [lock.name for lock in assets.LOCKS.rglob("*.*") if "://" in lock.read_text()] == []
