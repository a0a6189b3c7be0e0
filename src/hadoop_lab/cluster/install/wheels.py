"""Builds what fills the runtime: Pydoop, the kit's compiled code, locks/runtime.txt, libhdfs."""

import os
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hadoop_lab import assets, output
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.install import compiled, conda, jars, libhdfs, runtime, seals

PYDOOP_SDIST = "pydoop-2.0.0.tar.gz"
NO_INDEX = "Check the network and pip's index-url, and run the same command again."


def is_current(cache: Cache) -> bool:
    return seals.is_sealed(cache.wheels)


def install(cache: Cache) -> None:
    seals.reopen(cache.wheels)
    jars.fetch(cache, jars.for_pydoop(), "Hadoop's")
    with cache.scratch() as scratch, ThreadPoolExecutor() as pool:
        project = compiled.write_project(scratch / "compiled")
        gathered = pool.submit(gather, cache, "runtime", cache.wheels)
        cython, sdist = pool.submit(_add_cython, cache, project), pool.submit(pydoop_sdist, cache)
        conda.link(cache, "compiler", scratch / "compiler")
        _drop_own_rpath(scratch / "compiler")
        cython.result()
        output.progress("Compiling Pydoop and the task runtime (about half a minute)")
        wheel: list[str | Path] = [
            "wheel",
            "--no-index",
            "--no-cache-dir",
            "--wheel-dir",
            cache.wheels,
        ]
        variables = _build_environment(cache, scratch)
        builds = [
            pool.submit(_pip, cache, [*wheel, source], f"{name} did not compile:", variables)
            for name, source in (("Pydoop", sdist.result()), ("The task runtime", project))
        ]
        builds.append(pool.submit(libhdfs.build, cache, sdist.result(), scratch, variables))
        for work in (gathered, *builds):
            work.result()
    seals.seal(cache.wheels)


def _add_cython(cache: Cache, project: Path) -> None:
    """Beside the setup.py that imports it, since nothing needs it afterwards."""
    lock = assets.LOCKS / "cython.txt"
    _pip(
        cache,
        ["install", "--no-user", "--no-compile", "--target", project, "--requirement", lock],
        f"pip could not fetch Cython. {NO_INDEX}",
    )


def install_hlab_wheels(cache: Cache) -> None:
    """hlab's own packages, for a bundle."""
    seals.reopen(cache.hlab_wheels)
    gather(cache, "hlab", cache.hlab_wheels)
    seals.seal(cache.hlab_wheels)


def gather(cache: Cache, lock: str, folder: Path) -> None:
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
        env=runtime.environment(cache) | ours | (env or {}),
        failure=failure,
    )


def _drop_own_rpath(compiler: Path) -> None:
    """gcc's settings name its folder unquoted, and that is gone once Pydoop is built."""
    for specs in compiler.glob("lib/gcc/*/*/specs"):
        specs.write_bytes(specs.read_bytes().replace(b"-rpath %b/lib" % bytes(compiler), b""))


def _build_environment(cache: Cache, scratch: Path) -> dict[str, str]:
    # Pydoop's setup.py asks `hadoop classpath --glob` for the jars, and gives that to a shell.
    files = (str(cache.jars / jar["file"]) for jar in jars.for_pydoop())
    hadoop, class_path = scratch / "hadoop", shlex.quote(":".join(files))
    hadoop.write_text(f"#!/bin/sh\necho {shlex.quote(class_path)}\n", "utf-8")
    hadoop.chmod(0o755)
    prefix, gcc, gxx = cache.runtime, "x86_64-conda-linux-gnu-gcc", "x86_64-conda-linux-gnu-g++"
    # These take the place of the user's own flags, and of Python's, which leave its path unquoted.
    include, libraries = (shlex.quote(f"{prefix}/{folder}") for folder in ("include", "lib"))
    return {
        "PATH": f"{scratch}:{prefix}/bin:{scratch}/compiler/bin:{os.defpath}",
        "TMPDIR": str(scratch),
        **{"CC": gcc, "CXX": gxx, "LDSHARED": f"{gcc} -shared"},
        # If pyarrow is imported first, the process has the system's libstdc++, which may be older.
        "LDCXXSHARED": f"{gxx} -shared -static-libstdc++ -Wl,--exclude-libs,ALL",
        **dict.fromkeys(("CFLAGS", "CXXFLAGS"), "-DNDEBUG -fwrapv -O2"),
        "CPPFLAGS": f"-isystem {include} -I{include}/tirpc",
        # The relative rpath lets the wheel work in a runtime at any path.
        "LDFLAGS": f"-L{libraries} -Wl,--no-as-needed -ltirpc -Wl,-rpath,$ORIGIN/../../..",
    }
