"""Packages in the jobs' Python."""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import replace

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.settings import Settings
from hadoop_lab.errors import LabError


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


def uninstall(home: Home, names: Sequence[str]) -> None:
    _pip(home, "uninstall", "--yes", *names)
    _remember(home, names, [])


def show(home: Home) -> None:
    _pip(home, "list")
