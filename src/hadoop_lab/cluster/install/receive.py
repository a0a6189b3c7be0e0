"""Fills the cache from an unpacked bundle. A host's own Python runs this: it needs no package."""

import shutil
import sys
from pathlib import Path

from hadoop_lab import assets, output
from hadoop_lab.cluster.base import folders, programs
from hadoop_lab.cluster.base.cache import Cache, locked_releases
from hadoop_lab.cluster.install import runtime, shortcut, steps
from hadoop_lab.errors import LabError


def receive(unpacked: Path, cache: Cache) -> None:
    with cache.writing():
        for folder in unpacked.glob("[!.]*"):
            # Copied, since this very code runs from one of them. Files in use are replaced whole.
            shutil.copytree(
                folder, cache.root / folder.name, copy_function=_put, dirs_exist_ok=True
            )
    known = (it.name for it in assets.ADD_ONS.iterdir())
    brought = [name for name in known if (unpacked / cache.add_on_wheels(name).name).exists()]
    for filled in (Cache(cache.root, brought, release) for release in locked_releases()):
        if (unpacked / filled.java.name).exists():
            steps.ensure_all(filled)
            filled.received.touch()


def install_hlab(cache: Cache) -> None:
    """On the runtime's Python, for which the bundle's wheels were built."""
    venv = cache.root / f"hlab-{cache.kit.name}"
    failure = f"Could not install hlab into {venv}:"
    programs.run([*runtime.python(cache), "-m", "venv", "--clear", venv], failure=failure)
    runtime.install_wheels([venv / "bin" / "python", "-I"], cache.hlab_wheels)
    shortcut.write(venv, runtime.SITE_PACKAGES, [cache.kit])
    shortcut.put_on_path(venv)
    output.progress(f"Installed. Next: {'hlab' if shutil.which('hlab') else venv / 'bin/hlab'} up")


def _put(source: str, target: str) -> None:
    Path(shutil.copy(source, f"{target}.part")).replace(target)


def main(unpacked: str, named_cache: str, purpose: str) -> None:
    cache = Cache(folders.folder("HLAB_CACHE", named_cache))
    try:
        if fault := folders.path_fault("HLAB_CACHE", str(cache.root)):
            raise LabError(fault)
        receive(Path(unpacked), cache)
        if purpose == "hlab":
            install_hlab(cache)
    except LabError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
