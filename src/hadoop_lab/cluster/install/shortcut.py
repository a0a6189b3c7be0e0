"""The hlab script, for installs that pip does not make: from a checkout or from a bundle."""

import os
import shlex
import shutil
from pathlib import Path

from hadoop_lab import output

MARK = b"# hadoop-lab's launcher"


def write(venv: Path) -> None:
    python = shlex.quote(str(venv / "bin" / "python"))
    script = venv / "bin" / "hlab"
    script.write_text(f'#!/bin/sh\n{MARK.decode()}\nexec {python} -P -m hadoop_lab "$@"\n')
    script.chmod(0o755)


def put_on_path(venv: Path) -> bool:
    """Copy the script to where shells look for a user's programs, sparing any other hlab."""
    script, on_path = venv / "bin" / "hlab", os.get_exec_path()
    usual = [Path.home() / ".local" / "bin", Path.home() / "bin", Path("/usr/local/bin")]
    usable = [f for f in usual if str(f) in on_path and (os.access(f, os.W_OK) or f == usual[0])]
    target = (usable or usual)[0] / "hlab"
    existing = target.read_bytes() if target.exists() else MARK
    if existing == script.read_bytes() or MARK not in existing:
        return False
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(script, target)
    except OSError as fault:
        output.progress(f"Could not write {target} ({fault.strerror}); hlab is {script}")
        return False
    output.progress(f"hlab is now {target}")
    return True
