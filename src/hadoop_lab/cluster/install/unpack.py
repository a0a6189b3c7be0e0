"""Installs hadoop-lab from this bundle, with no network. Then run: hlab up"""

# This file is a bundle's __main__.py. It runs before the kit is on disk, on the host's own Python.

import argparse
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

CHECKSUMS = "sha256.json"
OLDEST_PYTHON = 10  # the minor version that py-rattler needs


def unpack(bundle: str, folder: Path) -> None:
    with zipfile.ZipFile(bundle) as archive:
        for name, expected in json.loads(archive.read(CHECKSUMS)).items():
            try:
                is_intact = _sha256(Path(archive.extract(name, folder))) == expected
            except zipfile.BadZipFile:
                is_intact = False
            if not is_intact:
                sys.exit(f"error: {name} in {bundle} is corrupt. Copy the bundle again")


def _sha256(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def main() -> None:
    bundle = sys.argv[0]
    if sys.version_info < (3, OLDEST_PYTHON):  # so Python 3.6 must be able to parse this file
        kit = next(it for it in zipfile.ZipFile(bundle).namelist() if it.startswith("kit-"))
        sys.path.insert(0, os.path.join(bundle, kit.partition("/")[0]))
        from hadoop_lab.cluster.install import newer_python

        newer_python.require(OLDEST_PYTHON)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", default="", help="instead of HLAB_CACHE")
    parser.add_argument("--node", action="store_true", help="fill the cache, but install no hlab")
    chosen = parser.parse_args()
    # Beside the cache if it is known, so that files can be moved in and need no room in /tmp.
    if chosen.cache:
        os.makedirs(chosen.cache, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="unpacking-", dir=chosen.cache or None) as folder:
        unpack(bundle, Path(folder))
        with zipfile.ZipFile(next(Path(folder).glob("*/py_rattler-*.whl"))) as wheel:
            wheel.extractall(Path(folder, ".rattler"))
        path = f"{next(Path(folder).glob('kit-*'))}:{folder}/.rattler"
        receive = ["-sBm", "hadoop_lab.cluster.install.receive", folder, chosen.cache]
        sys.exit(
            subprocess.call(
                [sys.executable, *receive, "node" if chosen.node else "hlab"],
                env={**os.environ, "PYTHONPATH": path},
                cwd=folder,
            )
        )


if __name__ == "__main__":
    main()
