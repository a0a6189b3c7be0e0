"""hlab convert: replaces Python 2 files with their Python 3 form, and keeps each old one."""

import itertools
import os
import shutil
import subprocess
import tokenize
from collections.abc import Sequence
from pathlib import Path

from hadoop_lab import output
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.conversion import python2
from hadoop_lab.errors import LabError

ARGUMENTS = ("-Im", "hadoop_lab.conversion")


def run(home: Home, files: Sequence[Path]) -> int:
    return subprocess.call([home.require_job_python(), *ARGUMENTS, *files])


def here(files: Sequence[Path]) -> None:
    for file in python2.with_helpers(files):
        if new := python2.converted(file):
            with tokenize.open(file) as old:
                content = new.encode(old.encoding)
            output.result(f"Converted {file}. The old file is {_replace(file, content)}")
        elif faults := file in files and python2.faults([file]):
            raise LabError(*faults)
        elif file in files:
            output.result(f"{file} is already Python 3")


def _replace(file: Path, content: bytes) -> Path:
    suffixes = itertools.chain([".bak"], (f".bak{n}" for n in itertools.count(2)))
    backup = next(Path(f"{file}{it}") for it in suffixes if not os.path.lexists(f"{file}{it}"))
    shutil.copy2(file, backup)
    file.write_bytes(content)
    return backup
