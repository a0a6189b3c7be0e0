"""Carries the packages of hlab pip install from the controller to nodes that have no network."""

import shutil
import tarfile
from pathlib import Path

from hadoop_lab.cluster.install.runtime import SITE_PACKAGES
from hadoop_lab.cluster.plan.home import Home

# The kit's own entries, which name the controller's paths.
OWN = ("hadoop_lab", "runtime.pth", "hlab_plugin-0.dist-info")


def archive(home: Home) -> Path:
    return home.tmp / "packages.tar"


def shipped(home: Home) -> Path:
    return home.overlay / "shipped"


def pack(home: Home) -> None:
    with tarfile.open(archive(home), "w") as tar:
        for entry in (home.overlay / SITE_PACKAGES).iterdir():
            if entry.name not in OWN:
                tar.add(entry, entry.name)


def unpack(home: Home) -> None:
    shutil.rmtree(shipped(home), ignore_errors=True)
    shipped(home).mkdir()
    with tarfile.open(archive(home)) as tar:
        tar.extractall(shipped(home), filter="data")
    archive(home).unlink()
    (shipped(home) / ".fingerprint").write_text(home.plan.packages)
