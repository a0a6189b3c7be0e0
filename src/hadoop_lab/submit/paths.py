"""A job's inputs and its output, checked before anything runs."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from hadoop_lab import output as console
from hadoop_lab.errors import LabError, MisuseError
from hadoop_lab.submit import local_files
from hadoop_lab.submit.engine import Engine, File, Listing

_MARKERS = re.compile(r"_SUCCESS|_temporary|_logs|_hlab-.*|\..*\.crc")


def _search(engine: Engine, word: str) -> list[tuple[str, Listing]]:
    """A name that exists is taken as it is, even with commas or brackets in it."""
    listing = engine.find(word, False)
    if listing.matched:
        return [(word, listing)]
    parts = [part for part in re.split(r",(?![^{]*\})", word) if part]
    if parts and parts != [word]:
        return [found for part in parts for found in _search(engine, part)]
    return [(word, engine.find(word, True) if re.search(r"[*?\[{]", word) else listing)]


def find_inputs(engine: Engine, words: list[str]) -> list[list[File]]:
    """The files of each input, subfolders included."""
    inputs, faults, hidden = [], [], []
    for word in words:
        if not word:
            raise MisuseError("An INPUT is empty. Name a file or a folder.")
        for part, listing in _search(engine, word):
            hidden += [name for name in listing.hidden if not _MARKERS.fullmatch(Path(name).name)]
            if listing.matched:
                inputs.append(listing.files)
            else:
                faults.append(engine.explain_missing(part))
    if hidden:
        more = f" and {len(hidden) - 10} more" if len(hidden) > 10 else ""
        console.progress(f"Skipped, as names start with _ or a dot: {', '.join(hidden[:10])}{more}")
    if faults:
        raise LabError(*faults)
    if not any(inputs):
        raise LabError(f"There is no file to read in {', '.join(words)}.")
    return inputs


def _real(name: str) -> str:
    if name.startswith(local_files.SCHEME):
        return local_files.SCHEME + os.path.realpath(local_files.to_path(name))
    return re.sub(r"^\w+://[^/]*", "", name)  # one cluster has several spellings of its host


def check_output(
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
            f"The output {output} already exists. Choose another name, or replace it with "
            "`hlab run --overwrite`."
        )
    precious = {file.name: f"the input {file.name}" for file in inputs}
    precious |= {f"file:{path}": f"the job's file {path}" for path in job_files}
    precious |= {engine.locate(here)[0]: "the working folder" for here in (".", "file:.")}
    precious[f"file:{Path.home()}"] = "your home folder"
    inside = _real(output).rstrip("/") + "/"
    for name, what in precious.items():
        if (_real(name) + "/").startswith(inside) or (name + "/").startswith(output + "/"):
            raise LabError(f"--overwrite would delete {what}. Choose another output than {output}.")
    return output
