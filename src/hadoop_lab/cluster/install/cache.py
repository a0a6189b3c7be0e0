"""HLAB_CACHE's folders. Each built one is named after its inputs, so none changes once whole."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from hadoop_lab import assets, output
from hadoop_lab.cluster.digests import fingerprint, sha256
from hadoop_lab.cluster.home import configured_folder


@cache
def read_lock(name: str) -> Any:
    return json.loads((assets.LOCKS / f"{name}.json").read_bytes())


def _lock_sums(*names: str) -> list[str]:
    return [sha256(assets.LOCKS / name) for name in names]


class Cache:
    def __init__(self, root: Path | None = None) -> None:
        self.root = root = root or configured_folder("HLAB_CACHE", "cache")
        self.downloads = root / "downloads"
        self.jars = root / "jars"
        self.maven_repository = root / "maven"

    @cached_property
    def wheels(self) -> Path:
        return self.root / f"wheels-{fingerprint(_lock_sums('runtime.txt', 'pydoop.txt'))}"

    @cached_property
    def runtime(self) -> Path:
        return self.root / f"runtime-{fingerprint(read_lock('conda')['runtime'], self.wheels.name)}"

    @cached_property
    def java(self) -> Path:
        sources = [sha256(source) for source in sorted(assets.JAVA.rglob("*.*"))]
        return self.root / f"java-{fingerprint(sources, _lock_sums('hadoop.json'))}"

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the cache against other installers."""
        from filelock import FileLock, Timeout

        self.root.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / "install.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            output.progress(f"Waiting for another install into {self.root}")
            lock.acquire()
        try:
            # Whatever is here now was left by an install that was killed.
            shutil.rmtree(self.root / "scratch", ignore_errors=True)
            yield
        finally:
            lock.release()

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder on the cache's file system, so that links and renames work."""
        (self.root / "scratch").mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.root / "scratch") as folder:
            yield Path(folder)
