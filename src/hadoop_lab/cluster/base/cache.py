"""HLAB_CACHE's folders. Each built one is named after its inputs, so none changes once whole."""

import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from hadoop_lab import assets
from hadoop_lab.cluster.base.digests import fingerprint, sha256
from hadoop_lab.cluster.base.folders import folder
from hadoop_lab.cluster.base.locking import exclusive

LAB_JAR, AGENT_JAR = "hadoop-lab.jar", "hadoop-lab-agent.jar"
DEFAULT_RELEASE = "2"


@cache
def read_lock(name: str) -> Any:
    return json.loads((assets.LOCKS / f"{name}.json").read_bytes())


def release_lock(release: str) -> Any:
    return read_lock(f"hadoop{release}/jars")


def locked_releases() -> list[str]:
    return sorted(it.name.removeprefix("hadoop") for it in assets.LOCKS.glob("hadoop?"))


def _sums(*folders: Path) -> list[str]:
    return [sha256(file) for folder in folders for file in sorted(folder.rglob("*.*"))]


def _lock_sums(*names: str) -> list[str]:
    return [sha256(assets.LOCKS / name) for name in names]


def kit_files() -> dict[str, Path]:
    """The kit's own files, by the names that they have in an installed wheel."""
    folders = {f"hadoop_lab/_assets/{top.name}": top for top in assets.FOLDERS}
    return {
        f"{name}/{file.relative_to(top).as_posix()}": file
        for name, top in {"hadoop_lab": assets.PACKAGE, **folders}.items()
        for file in sorted(top.rglob("*"))
        if file.is_file()
        and not any(it.startswith((".", "__pycache__")) for it in file.relative_to(top).parts)
    }


@cache
def _kit_fingerprint() -> str:
    return fingerprint({name: sha256(file) for name, file in kit_files().items()})


class Cache:
    def __init__(
        self, root: Path | None = None, add_ons: Iterable[str] = (), release: str | None = None
    ) -> None:
        self.release = release or DEFAULT_RELEASE
        self.add_ons = sorted(add_ons)  # those that it should hold besides the plain kit
        self.root = root = root or folder("HLAB_CACHE")
        self.downloads = root / "downloads"
        self.jars = root / "jars"
        self.maven_repository = root / "maven"

    @cached_property
    def wheels(self) -> Path:
        sources = [sha256(source) for source in sorted(assets.COMPILED.glob("*.py"))]
        locks = _lock_sums("runtime.txt", "pydoop.txt", "cython.txt")
        return self.root / f"wheels-{fingerprint(sources, locks)}"

    @cached_property
    def runtime(self) -> Path:
        return self.root / f"runtime-{fingerprint(read_lock('conda')['runtime'], self.wheels.name)}"

    @cached_property
    def java(self) -> Path:
        sums = _sums(assets.JAVA / "agent", *self.java_sources)
        return self.root / f"java-{fingerprint(sums, release_lock(self.release))}"

    @property
    def java_sources(self) -> list[Path]:
        return [assets.JAVA / "core", assets.JAVA / f"hadoop{self.release}"]

    @property
    def hadoop_jars(self) -> list[dict[str, str]]:
        return list(release_lock(self.release)["jars"])

    def add_on_jars(self, name: str) -> list[dict[str, str]]:
        """Those that this release of Hadoop lacks."""
        lock = f"{name}/hadoop{self.release}"
        return read_lock(lock)["jars"] if (assets.LOCKS / f"{lock}.json").exists() else []

    @cached_property
    def hlab_wheels(self) -> Path:
        return self.root / f"hlab-wheels-{fingerprint(_lock_sums('hlab.txt'))}"

    def add_on_wheels(self, name: str) -> Path:
        return self.root / f"{name}-wheels-{fingerprint(_sums(assets.LOCKS / name))}"

    def add_on(self, name: str) -> Path:
        sums = _sums(assets.LOCKS / name, assets.JAVA / name)
        sums += [self.release] * bool(self.add_on_jars(name))
        return self.root / f"add-on-{name}-{fingerprint(sums)}"

    @property
    def bundle(self) -> Path:
        return self.root / "-".join(["bundle", _kit_fingerprint(), self.release, *self.add_ons])

    @property
    def kit(self) -> Path:
        """The kit's code, where it came in a bundle."""
        return self.root / f"kit-{_kit_fingerprint()}"

    @property
    def received(self) -> Path:
        """Marks that all of a bundle of this kit and this Hadoop has been installed."""
        return self.root / f"received-{_kit_fingerprint()}-{self.release}"

    def locked_files(self) -> list[Path]:
        """The runtime's archives and Hadoop's jars."""
        archives = [self.downloads / package["fn"] for package in read_lock("conda")["runtime"]]
        return archives + [self.jars / jar["file"] for jar in self.hadoop_jars]

    def add_on_files(self) -> list[Path]:
        """From which its add-ons are built."""
        jars = [self.jars / jar["file"] for name in self.add_ons for jar in self.add_on_jars(name)]
        return jars + [it for name in self.add_ons for it in self.add_on_wheels(name).glob("*")]

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the cache against other installers."""
        self.downloads.mkdir(parents=True, exist_ok=True)
        with exclusive(self.downloads):
            # Whatever is here now was left by an install that was killed.
            shutil.rmtree(self.root / "scratch", ignore_errors=True)
            yield

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder on the cache's file system, so that links and renames work."""
        (self.root / "scratch").mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.root / "scratch") as made:
            yield Path(made)
