"""The pip locks, with hashes: hlab's own packages, the developers', the runtime's and Cython."""

import sys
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
}


def lock() -> None:
    for name, sources in LOCKS.items():
        options = ["--generate-hashes", "--no-header", "--no-annotate", "--system-certs"]
        target = Path("locks", name)
        programs.run(
            [sys.executable, "-m", "uv", "pip", "compile", *sources, *options, "-o", target],
            cwd=assets.ROOT,
            failure=f"Could not resolve {target}:",
        )
        output.progress(f"Wrote {target}")
