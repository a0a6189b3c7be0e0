"""Packages in the jobs' Python."""

import importlib
import importlib.util
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace

from hadoop_lab import assets, output
from hadoop_lab.cluster.base.locking import exclusive
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.settings import Settings
from hadoop_lab.errors import LabError, MisuseError

PINNED = ("pyarrow",)


def _pip(home: Home, *arguments: str) -> None:
    environment = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "PYTHONHOME")}
    # The user's mirror settings apply, but not those that would install somewhere else.
    environment |= {"PIP_USER": "0", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    environment |= {"PIP_ROOT_USER_ACTION": "ignore", "PIP_NO_WARN_SCRIPT_LOCATION": "0"}
    command = [home.require_job_python(), "-P", "-m", "pip", *arguments]
    if subprocess.run(command, env=environment, check=False).returncode:
        raise LabError(f"pip {' '.join(arguments)} failed, for the reason above.")


def _name(requirement: str) -> str:
    """The distribution's name in its normal form, also from a wheel's path."""
    if requirement.endswith(".whl"):
        requirement = os.path.basename(requirement).split("-")[0]
    name = re.split(r"[^\w.-]", requirement.strip())[0] or requirement
    return re.sub(r"[-_.]+", "-", name).lower()


def _remember(home: Home, dropped: Sequence[str], added: Sequence[str]) -> None:
    settings, names = Settings.load(home), set(map(_name, dropped))
    kept = [each for each in settings.packages if _name(each) not in names]
    replace(settings, packages=[*kept, *added]).save(home)


def install(home: Home, requirements: Sequence[str]) -> None:
    is_path = [os.path.exists(each) and ("/" in each or ".whl" in each) for each in requirements]
    full = [os.path.abspath(r) if p else r for r, p in zip(requirements, is_path, strict=True)]
    _pip(home, "install", *full)
    _remember(home, full, full)


def install_pinned(home: Home, names: Sequence[str]) -> None:
    """The versions of the kit's own locks, checked by sha256."""
    if others := [name for name in names if name not in PINNED]:
        raise MisuseError(
            f"The kit pins only {', '.join(PINNED)}, not {others[0]}. Leave out --pinned"
        )
    locks = (f"--requirement={assets.LOCKS / name / 'python.txt'}" for name in names)
    _pip(home, "install", "--quiet", "--require-hashes", *locks)
    _remember(home, names, names)


def require(home: Home, name: str) -> None:
    """On the jobs' Python: give it, on every node, a pinned package that it lacks."""
    # Another job may be halfway through installing it.
    with exclusive(home.overlay):
        importlib.invalidate_caches()
        if importlib.util.find_spec(name):
            return
        output.progress(f"Fetching {name}, which this job is the first to need")
        # Only hlab's own Python can reach SSH hosts.
        command = [str(home.hlab), "pip", "install", "--pinned", name]
        if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr):
            raise LabError(
                f"The job needs {name}, which could not be installed. With a network, type: "
                f"hlab pip install --pinned {name}"
            )
        importlib.invalidate_caches()


def uninstall(home: Home, names: Sequence[str]) -> None:
    _pip(home, "uninstall", "--yes", *names)
    _remember(home, names, [])


def show(home: Home) -> None:
    _pip(home, "list")
