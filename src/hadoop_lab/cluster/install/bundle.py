"""One file with all that a host needs: what SSH hosts are sent, and what a classroom passes round.

It is a zip archive that Python can run. Its members lie as they do in the cache, beside a list of
their checksums and a __main__.py, which is unpack.py.
"""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hadoop_lab import output
from hadoop_lab.cluster.base.cache import Cache, kit_files, locked_releases
from hadoop_lab.cluster.base.digests import sha256
from hadoop_lab.cluster.install import add_ons, seals, steps, unpack, wheels
from hadoop_lab.errors import LabError


def ensure(cache: Cache, *, check: bool = False) -> bool:
    """Have the bundle in the cache, and tell whether it had to be written."""
    if cache.bundle.exists():
        return False
    if not check:
        steps.ensure_all(cache)
        with cache.writing():
            if not seals.is_sealed(cache.hlab_wheels):
                wheels.install_hlab_wheels(cache)
            for name in cache.add_ons:
                add_ons.fetch(cache, name)
            for outdated in cache.root.glob("bundle-*"):
                outdated.unlink()
            _write(cache)
    return True


def install(file: Path, cache: Cache) -> None:
    """Fill the cache from a bundle that this same release wrote."""
    try:
        with zipfile.ZipFile(file) as archive:
            names = set(json.loads(archive.read(unpack.CHECKSUMS)))
    except (zipfile.BadZipFile, KeyError, ValueError):
        raise LabError(f"{file} is not a whole hadoop-lab bundle. Copy it again") from None
    sealed = {name.partition("/")[0] for name in names if name.endswith(f"/{seals.SEAL}")}
    java = {Cache(release=it).java.name for it in locked_releases()}
    if cache.wheels.name not in sealed or java.isdisjoint(sealed):
        raise LabError(
            f"{file} is from another release of hadoop-lab. It brings its own hlab: python3 {file}"
        )
    if subprocess.call([sys.executable, "-I", file, "--cache", cache.root, "--node"]):
        raise LabError(f"Could not install from {file}")


def _write(cache: Cache) -> None:
    output.progress(f"Writing {cache.bundle}")
    built = (cache.wheels, cache.hlab_wheels, cache.java)
    cached = cache.locked_files() + [file for folder in built for file in folder.iterdir()]
    cached += cache.add_on_files()
    members = {os.path.relpath(file, cache.root): file for file in cached}
    members |= {f"{cache.kit.name}/{name}": file for name, file in kit_files().items()}
    with cache.scratch() as scratch:
        # Nearly all of it is compressed already.
        with zipfile.ZipFile(scratch / "bundle", "w", strict_timestamps=False) as archive:
            archive.write(unpack.__file__, "__main__.py")
            archive.writestr(
                unpack.CHECKSUMS, json.dumps({n: sha256(f) for n, f in members.items()})
            )
            for name, file in members.items():
                archive.write(file, name)
        (scratch / "bundle").rename(cache.bundle)
