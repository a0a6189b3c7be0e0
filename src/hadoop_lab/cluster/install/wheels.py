"""Builds the runtime's wheels once: unpatched Pydoop, and the packages of locks/runtime.txt."""

import os
import shlex
from pathlib import Path

from hadoop_lab import assets, output
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.install import conda, jars, runtime, seals

PYDOOP_SDIST = "pydoop-2.0.0.tar.gz"
NO_INDEX = "Check the network and pip's index-url, and run the same command again."


def is_current(cache: Cache) -> bool:
    return seals.is_sealed(cache.wheels)


def install(cache: Cache) -> None:
    _gather(cache, "runtime", cache.wheels)
    sdist = pydoop_sdist(cache)
    with cache.scratch() as scratch:
        conda.link(cache, "compiler", scratch / "compiler")
        output.progress("Compiling Pydoop (about half a minute)")
        _pip(
            cache,
            ["wheel", "--no-index", "--no-cache-dir", "--wheel-dir", cache.wheels, sdist],
            "Pydoop did not compile:",
            _build_environment(cache, scratch),
        )
    seals.seal(cache.wheels)


def install_hlab_wheels(cache: Cache) -> None:
    """hlab's own packages, for a bundle."""
    _gather(cache, "hlab", cache.hlab_wheels)
    seals.seal(cache.hlab_wheels)


def _gather(cache: Cache, lock: str, folder: Path) -> None:
    seals.reopen(folder)
    output.progress(f"Fetching the Python packages of locks/{lock}.txt")
    _pip(
        cache,
        ["wheel", "--wheel-dir", folder, "--requirement", assets.LOCKS / f"{lock}.txt"],
        f"pip could not fetch the packages. {NO_INDEX}",
    )


def pydoop_sdist(cache: Cache) -> Path:
    """Pydoop's verified source archive, fetched if the cache lacks it."""
    sdist, lock = cache.downloads / PYDOOP_SDIST, assets.LOCKS / "pydoop.txt"
    seals.discard_if_corrupt(sdist, lock.read_text().split("sha256:")[1].strip())
    if not sdist.exists():
        _pip(
            cache,
            ["download", "--dest", cache.downloads, "--requirement", lock],
            f"pip could not fetch Pydoop. {NO_INDEX}",
        )
    return sdist


def _pip(
    cache: Cache, arguments: list[str | Path], failure: str, env: dict[str, str] | None = None
) -> None:
    ours = {"PIP_CACHE_DIR": str(cache.root / "pip"), "PIP_REQUIRE_VIRTUALENV": "0"}
    programs.run(
        [*runtime.python(cache), "-m", "pip", *arguments, "--no-deps", "--no-build-isolation"],
        env=os.environ | ours | (env or {}),
        failure=failure,
    )


def _build_environment(cache: Cache, scratch: Path) -> dict[str, str]:
    # Pydoop's setup.py asks `hadoop classpath --glob` where the jars are.
    hadoop = scratch / "hadoop"
    hadoop.write_text(f"#!/bin/sh\necho {shlex.quote(':'.join(jars.class_path(cache)))}\n")
    hadoop.chmod(0o755)
    prefix = cache.runtime
    return {
        "JAVA_HOME": str(prefix),
        "PATH": f"{scratch}:{prefix}/bin:{scratch}/compiler/bin:{os.defpath}",
        "TMPDIR": str(scratch),
        "CC": "x86_64-conda-linux-gnu-gcc",
        "CXX": "x86_64-conda-linux-gnu-g++",
        "CPPFLAGS": f"-I{prefix}/include/tirpc",
        # The relative rpath lets the wheel work in a runtime at any path.
        "LDFLAGS": f"-L{prefix}/lib -Wl,--no-as-needed -ltirpc -Wl,-rpath,$ORIGIN/../../..",
    }
