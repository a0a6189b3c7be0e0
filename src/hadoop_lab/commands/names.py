"""File names in `hdfs dfs`: local ones as the user means them, and those that HDFS cannot hold."""

import os
import re
from collections.abc import Iterator

from hadoop_lab import file_uris
from hadoop_lab.commands.arguments import generic_length
from hadoop_lab.errors import MisuseError

UPLOADS = ("-put", "-copyFromLocal", "-moveFromLocal", "-appendToFile")
DOWNLOADS = ("-get", "-copyToLocal", "-getmerge")
# In the others, a word with a colon may be an owner, an ACL, a format or a pattern.
OF_PATHS_ALONE = (
    *("-mkdir", "-touchz", "-cp", "-mv", "-ls", "-cat", "-text", "-tail", "-rm", "-rmdir", "-du"),
    *("-head", "-touch", "-concat"),
    *UPLOADS,
    *DOWNLOADS,
)
# Hadoop 3's options that take a value, by the shell's command.
WITH_A_VALUE = {
    **dict.fromkeys(("-put", "-copyFromLocal", "-get", "-copyToLocal", "-cp"), ("-t", "-q")),
    "-tail": ("-s",),
    "-touch": ("-t",),
}
SCHEME = r"[A-Za-z][\w+.-]*:(?://[^/]*|(?=/))"
NO_COLON = "HDFS allows no colon in a name, since Hadoop reads paths as URIs"


def for_shell(arguments: list[str]) -> list[str]:
    """Hadoop parses local names as URIs: a space is an error, and # cuts the name short."""
    command, places = operands(arguments)
    if command not in OF_PATHS_ALONE:
        return arguments
    local = local_places(command, places)
    faults = [
        fault
        for place in places
        for fault in (
            _local_faults(arguments[place], command in UPLOADS)
            if place in local
            else _hdfs_faults(arguments[place])
        )
    ]
    if faults:
        raise MisuseError(*faults[:10])
    return [_as_uri(word) if place in local else word for place, word in enumerate(arguments)]


def reach_hdfs(arguments: list[str]) -> bool:
    """False when the paths all name another file system, as file:///etc does."""
    command, places = operands(arguments)
    local = local_places(command, places)
    remote = [arguments[place] for place in places if place not in local]
    elsewhere = [word for word in remote if re.match(SCHEME, word) and not word.startswith("hdfs:")]
    return not elsewhere or any(word.startswith("hdfs:") for word in remote)


def uploaded_bytes(arguments: list[str]) -> int:
    """What an upload will write, as far as can be known; at least 1. Other commands give 0."""
    command, places = operands(arguments)
    if command not in UPLOADS:
        return 0
    paths = [local_path(arguments[place]) for place in local_places(command, places)]
    paths += [f"{top}/{name}" for it in paths for top, _, files in os.walk(it) for name in files]
    return max(1, sum(map(os.path.getsize, filter(os.path.isfile, paths))))


def operands(arguments: list[str]) -> tuple[str, range]:
    """The shell's command, and the places of the words after its options."""
    at = generic_length(arguments)
    command, start = "".join(arguments[at : at + 1]), at + 1
    while start < len(arguments) and arguments[start].startswith("-") and arguments[start] != "-":
        option = arguments[start]
        start += 2 if option in WITH_A_VALUE.get(command, ()) else 1
        if option == "--":
            break
    return command, range(start, len(arguments))


def local_places(command: str, places: range) -> range:
    if command in UPLOADS:
        return places[:-1] or places
    return places[1:][-1:] if command in DOWNLOADS else range(0)


def _hdfs_faults(word: str) -> Iterator[str]:
    scheme = re.match(SCHEME, word)
    path = word[scheme.end() :] if scheme else word
    if ":" in path and (not scheme or word.startswith("hdfs:")):
        yield f"{word}: {NO_COLON}. Choose a name such as {path.replace(':', '-')}"


def _local_faults(word: str, is_source: bool) -> Iterator[str]:
    path = local_path(word)
    found = [path] if os.path.exists(path) or not is_source else []
    if is_source:
        found += [os.path.join(top, n) for top, dirs, files in os.walk(path) for n in dirs + files]
    for file in found:
        name = os.path.basename(file.rstrip("/"))
        if ":" in name and is_source:
            yield f"{file}: {NO_COLON}. Rename it, for example to {name.replace(':', '-')}"
        elif ":" in name:
            yield f"{file}: Hadoop cannot write a name with a colon. Choose one without"
        elif name != name.encode(errors="replace").decode():
            yield f"{os.fsencode(file)!r}: names in HDFS are UTF-8, and this one is not. Rename it"


def local_path(word: str) -> str:
    """The file that is meant. Hadoop's own spelling, my%20data.txt, still works."""
    path = file_uris.plain(word)
    if "%" not in path or os.path.lexists(path):
        return path
    from urllib.parse import unquote

    return unquote(path)


def _as_uri(word: str) -> str:
    if re.fullmatch(r"(file:)?[\w./-]*", word, re.ASCII):
        return word
    if re.match(SCHEME, word) and not word.startswith("file:"):
        return word
    from urllib.parse import quote

    path = local_path(word)
    # What precedes a colon in a relative path would be read as a scheme.
    return quote(os.fsencode(os.path.abspath(path) if ":" in path else path))
