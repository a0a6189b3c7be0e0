"""A job's inputs, found and checked before anything runs."""

import re
import shlex
from collections.abc import Iterator, Mapping

from hadoop_lab import output as console
from hadoop_lab.errors import LabError, MisuseError
from hadoop_lab.submit import properties
from hadoop_lab.submit.engine import Engine, Listing

_MARKERS = re.compile(r"_SUCCESS|_logs|_hlab-.*|\..*\.crc")
_SHOWN = 10


def find(engine: Engine, words: list[str], conf: Mapping[str, str]) -> list[Listing]:
    """The files of each input, subfolders included."""
    inputs, hidden = [], []
    faults: list[str] = []
    for word in words:
        if not word:
            raise MisuseError("An INPUT is empty. Name a file or a folder.")
        for part, listing in _search(engine, word):
            hidden += [name for name in listing.hidden if not _MARKERS.fullmatch(_split(name)[1])]
            if listing.matched:
                inputs.append(listing)
                faults += _doubts(part, listing, conf)
            else:
                faults.append(engine.explain_missing(part))
    if hidden:
        console.progress(f"Skipped, as names start with _ or a dot: {', '.join(_few(hidden))}")
    if faults:
        raise LabError(*_few(faults))
    return inputs


def require_codecs(inputs: list[Listing]) -> None:
    faults = [
        f"{file.name} is compressed with LZO, which the kit cannot read. "
        "Unpack it, or use gzip, bzip2 or zstd."
        for listing in inputs
        for file in listing.files
        if file.name.lower().endswith(".lzo")
    ]
    if faults:
        raise LabError(*_few(faults))


def _search(engine: Engine, word: str) -> list[tuple[str, Listing]]:
    """A name that exists is taken as it is, even with commas or brackets in it."""
    listing = engine.find(word, False)
    if listing.matched:
        return [(word, listing)]
    parts = [part for part in re.split(r",(?![^{]*\})", word) if part]
    if parts and parts != [word]:
        return [found for part in parts for found in _search(engine, part)]
    return [(word, engine.find(word, True) if re.search(r"[*?\[{]", word) else listing)]


def _doubts(word: str, listing: Listing, conf: Mapping[str, str]) -> Iterator[str]:
    """What a folder or a glob has brought in that is unlikely to be meant."""
    roots = {root.rstrip("/") for root in listing.roots}
    is_recursive = properties.flag(conf, properties.RECURSIVE, True)
    for file in listing.files:
        if file.name.endswith("._COPYING_") and not word.endswith("._COPYING_"):
            yield (
                f"{file.name} is from a copy that was interrupted, or is still running. "
                "Wait for it, or delete it and copy the file again."
            )
        if not is_recursive and roots.isdisjoint((file.name, _split(file.name)[0])):
            yield f"{file.name} is in a subfolder, and {properties.RECURSIVE} is false."
    outputs = set()
    for folder, name in map(_split, listing.hidden):
        if name == "_masterindex" and folder.endswith(".har"):
            archive = "har://" + re.sub(r"^\w+:(//[^/]*)?", "", folder)
            yield f"{folder} is a Hadoop archive. In HDFS, name it {shlex.quote(archive)}"
        elif name == "_SUCCESS" and folder in roots:
            outputs.add(folder)
        elif name == "_SUCCESS" and properties.RECURSIVE not in conf:
            yield (
                f"The input {word} holds an earlier job's output, {folder}. Move or delete that, "
                f"or to read it too, add: -D {properties.RECURSIVE}=true"
            )
    if outputs and outputs != roots:
        console.progress(f"{word} also matches earlier output: {', '.join(_few(sorted(outputs)))}")


def _split(name: str) -> tuple[str, str]:
    folder, _, last = name.rpartition("/")
    return folder, last


def _few(texts: list[str]) -> list[str]:
    return texts[:_SHOWN] + [f"and {len(texts) - _SHOWN:,} more"] * (len(texts) > _SHOWN)
