"""Starts this program again on a newer Python. It must itself run on 3.6, Rocky 8's python3."""

import os
import subprocess
import sys

BEST, NEWEST = 11, 20  # minor versions


def require(least: int) -> None:
    """Return only on Python 3.`least` or later."""
    if sys.version_info >= (3, least):
        return
    folders = [os.path.dirname(sys.executable), *os.get_exec_path()]
    for minor in (*range(BEST, NEWEST), *range(least, BEST)):
        for python in (os.path.join(folder, f"python3.{minor}") for folder in folders):
            if _runs(python, minor):
                os.execv(python, [python, *sys.argv])
    sys.exit(
        f"error: hadoop-lab needs Python 3.{least} or later, but {sys.executable} is "
        f"{sys.version.split()[0]} and PATH has no newer one. Install your system's python3.{BEST} "
        "package, and run the same command again"
    )


def _runs(python: str, minor: int) -> bool:
    """pyenv keeps a stand-in on PATH for each version, also for those that are switched off."""
    check = [python, "-c", f"import sys; sys.exit(sys.version_info[1] != {minor})"]
    return os.access(python, os.X_OK) and not subprocess.call(check, stderr=subprocess.DEVNULL)
