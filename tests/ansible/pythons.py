"""Other Pythons, from conda-forge, and other releases of Ansible, from PyPI."""

import shutil

from hadoop_lab.cluster.base.cache import Cache
from tests.support import lacks, run

# The versions of Python and of ansible-core.
RELEASES = {"oldest": ("=3.11", "==2.14.*"), "newest": ("", "")}


def conda_python(prefix, version):
    if not shutil.which("micromamba"):
        lacks("micromamba")
    packages = Cache().root / "test-pythons"  # so that each is downloaded once
    create = ["micromamba", "create", "--yes", "--root-prefix", packages, "--prefix", prefix]
    run(*create, "--override-channels", "-c", "conda-forge", f"python{version}")
    return prefix / "bin" / "python3"


def ansible_in(folder, release):
    """The folder of its commands. It holds nothing of the kit."""
    python, ansible = RELEASES[release]
    run(conda_python(folder / "python", python), "-m", "venv", venv := folder / "venv")
    run(venv / "bin" / "pip", "install", "--no-compile", f"ansible-core{ansible}")
    return venv / "bin"
