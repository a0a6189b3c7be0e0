"""A job's output folder: whether it may be written, and whether a job wrote what is there."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

from hadoop_lab import file_uris
from hadoop_lab.errors import LabError, MisuseError
from hadoop_lab.submit import local_files
from hadoop_lab.submit.engine import Engine, File, Listing

# The names that Hadoop's and Spark's output formats give, and what file managers add.
_WRITTEN_BY_JOBS = re.compile(
    r"part-\d{5}.*|.+-[mr]-\d{5}.*|_SUCCESS|_logs|_temporary|_(common_)?metadata|\..*\.crc"
    r"|\.DS_Store"
)
_MARKER = "_hlab-wrote-"


def check(
    engine: Engine, word: str, overwrite: bool, inputs: Iterable[File], job_files: Iterable[Path]
) -> str:
    """The output's full name."""
    if not word:
        raise MisuseError("The OUTPUT is empty. Name a folder for the job to make.")
    output, exists = engine.locate(word)
    if not exists:
        return output
    if not overwrite:
        raise LabError(
            f"The output {output} already exists. Choose another name, or if it is an earlier "
            "job's output, replace it with `hlab run --overwrite`."
        )
    precious = {file.name: f"the input {file.name}" for file in inputs}
    precious |= {f"file:{path}": f"the job's file {path}" for path in job_files}
    precious |= {engine.locate(here)[0]: "the working folder" for here in (".", "file:.")}
    precious[f"file:{Path.home()}"] = "your home folder"
    inside = _real(output).rstrip("/") + "/"
    for name, what in precious.items():
        if (_real(name) + "/").startswith(inside) or (name + "/").startswith(output + "/"):
            raise LabError(f"--overwrite would delete {what}. Choose another output than {output}.")
    require_written_by_a_job(output, engine.find(output, False))
    return output


def require_written_by_a_job(output: str, listing: Listing) -> None:
    names = _names(output, listing)
    others = _other_names(names)
    if any(file.name == output for file in listing.files):
        cause = "it is a file"
    elif others and marker(output, listing) not in names:
        cause = f"it holds {others[0]}, which no job wrote"
    elif listing.files and not others and "_SUCCESS" not in names:
        cause = "it has no _SUCCESS"
    else:
        return
    raise LabError(
        f"--overwrite replaces only a job's output, and {output} is not one: {cause}. "
        "Did you leave out OUTPUT? Name a new folder last, or delete this one yourself."
    )


def marker(folder: str, listing: Listing) -> str | None:
    """The name of an empty file that vouches for a job's files with names of its own choice."""
    others = _other_names(_names(folder, listing))
    digest = hashlib.sha256(os.fsencode("\0".join(others))).hexdigest()
    return _MARKER + digest[:16] if others else None


def _names(folder: str, listing: Listing) -> list[str]:
    every = (*(file.name for file in listing.files), *listing.hidden)
    return sorted(name.removeprefix(f"{folder}/") for name in every)


def _other_names(names: list[str]) -> list[str]:
    return [
        name
        for name in names
        if not (name.startswith(_MARKER) or any(map(_WRITTEN_BY_JOBS.fullmatch, name.split("/"))))
    ]


def _real(name: str) -> str:
    if name.startswith(file_uris.SCHEME):
        return file_uris.SCHEME + os.path.realpath(local_files.to_path(name))
    return re.sub(r"^\w+://[^/]*", "", name)  # one cluster has several spellings of its host
