"""The pip locks, with hashes: hlab's packages, the developers', the runtime's and the add-ons'."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from hadoop_lab import assets, output
from hadoop_lab.cluster.base import programs

ANY_PYTHON = ["--universal", "--python-version", "3.11"]
JOBS_PYTHON = ["--python-version", "3.11", "--python-platform", "linux"]
LOCKS = {
    "hlab.txt": ["pyproject.toml", *ANY_PYTHON],
    "dev.txt": ["pyproject.toml", "--group", "dev", "-c", "locks/hlab.txt", *ANY_PYTHON],
    "runtime.txt": ["--group", "runtime", *JOBS_PYTHON],
    "cython.txt": ["--group", "cython", "-c", "locks/dev.txt", *JOBS_PYTHON],
    "pyarrow/python.txt": ["--group", "pyarrow", *JOBS_PYTHON],
}
# Each is a dependency group, with more options for uv.
ADD_ONS = {
    # The debugger would run code for any account that connects to its port.
    "jupyter": ["--only-binary", ":all:", "--no-emit-package", "debugpy"],
    "spark": [],
}


def lock() -> None:
    for name, sources in LOCKS.items():
        _compile(Path("locks", name), sources)
    lock_add_ons()


def lock_add_ons() -> None:
    """An add-on uses the runtime's packages as they are, so its lock leaves them out."""
    shared = re.findall(r"(?m)^([\w.-]+)==", (assets.LOCKS / "runtime.txt").read_text())
    on_top = ["-c", "locks/runtime.txt", *(f"--no-emit-package={name}" for name in shared)]
    for name, options in ADD_ONS.items():
        sources = ["--group", name, *on_top, *options, *JOBS_PYTHON]
        _compile(Path("locks", name, "python.txt"), sources)


def _compile(target: Path, sources: Sequence[str]) -> None:
    options = ["--generate-hashes", "--no-header", "--no-annotate", "--system-certs"]
    (assets.ROOT / target).parent.mkdir(exist_ok=True)
    programs.run(
        [sys.executable, "-m", "uv", "pip", "compile", *sources, *options, "-o", target],
        cwd=assets.ROOT,
        failure=f"Could not resolve {target}:",
    )
    output.progress(f"Wrote {target}")
