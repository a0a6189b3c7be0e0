"""The hlab script, for installs that pip does not make: from a checkout or from a bundle."""

import os
import shlex
import shutil
from pathlib import Path

from hadoop_lab import output

MARK = b"# hadoop-lab's launcher"


def write(venv: Path, site_packages: str, imported: list[Path]) -> None:
    """Make a venv import from some folders, and give it the script."""
    # In ASCII, as Python reads a .pth file in the encoding of whatever locale it is started in.
    paths = f"import os, sys; sys.path += map(os.fsdecode, {list(map(bytes, imported))})\n"
    (venv / site_packages / "hadoop-lab.pth").write_text(paths)
    python = shlex.quote(str(venv / "bin" / "python"))
    script = venv / "bin" / "hlab"
    command = os.fsencode(f'exec {python} -P -m hadoop_lab "$@"')
    script.write_bytes(b"#!/bin/sh\n%b\n%b\n" % (MARK, command))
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
