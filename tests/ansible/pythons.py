"""Other Pythons, from conda-forge, and other releases of Ansible, from PyPI."""

import shutil

from hadoop_lab.cluster.base.cache import Cache
from tests.forms import lacks
from tests.support import run


def conda_python(prefix, version):
    if not shutil.which("micromamba"):
        lacks("micromamba")
    packages = Cache().root / "test-pythons"  # so that each is downloaded once
    create = ["micromamba", "create", "--yes", "--root-prefix", packages, "--prefix", prefix]
    run(*create, "--override-channels", "-c", "conda-forge", f"python{version}")
    return prefix / "bin" / "python3"


def ansible_on(python, folder, version):
    """The folder of its commands. It holds nothing of the kit."""
    run(python, "-m", "venv", folder)
    run(folder / "bin" / "pip", "install", "--no-compile", f"ansible-core{version}")
    return folder / "bin"
