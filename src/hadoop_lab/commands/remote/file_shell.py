"""hdfs dfs: how much each command needs of the files that it names on this machine."""

import os
import posixpath
import re
from pathlib import Path

from hadoop_lab import file_uris
from hadoop_lab.commands import names
from hadoop_lab.commands.remote import mirror
from hadoop_lab.commands.remote.call import Call

# These read no content, and look this deep into a folder; -1 is all the way.
DEPTHS = {
    **dict.fromkeys(("-stat", "-test", "-df", "-mkdir", "-getfacl"), 0),
    **dict.fromkeys(("-ls", "-rmdir"), 1),
    **dict.fromkeys(("-lsr", "-du", "-dus", "-count", "-find"), -1),
}
WITH_A_TARGET = ("-cp", "-mv", "-put", "-copyFromLocal", "-moveFromLocal", *names.DOWNLOADS)


def run(call: Call, start: list[str], arguments: list[str]) -> int:
    command, places = names.operands(arguments)
    local, words = names.local_places(command, places), list(arguments)
    sources = [arguments[place] for place in places]
    target = places[-1] if command in WITH_A_TARGET and len(places) > 1 else None
    if command in names.DOWNLOADS and len(places) == 1:
        _add_target(call, Path.cwd(), sources)
    for place in places:
        word = arguments[place]
        if place in local and word in ("-", "/dev/stdin"):
            words[place] = "-"
        elif place in local or word.startswith(file_uris.SCHEME):
            scheme, path = file_uris.SCHEME * (place not in local), names.local_path(word)
            words[place] = call.kits(word) or call.mirror.word(scheme + path)
            if place == target:
                _add_target(call, mirror.absolute(path), sources[:-1])
            elif not call.kits(word):
                _add_source(call, command, mirror.absolute(path), "-R" in arguments)
    if command in ("-rm", "-rmr") and call.mirror.writable:
        _add_trash(call)
    needs_cluster = bool(places or command == "-ls") and names.reach_hdfs(arguments)
    return call.run(
        [*start, *words], needs_cluster=needs_cluster, has_input="-" in words, is_data=True
    )


def _add_source(call: Call, command: str, pattern: Path, is_recursive: bool) -> None:
    for path in _matches(pattern) or [pattern]:
        if command in DEPTHS:
            call.mirror.add(path, mirror.OUTLINED, -1 if is_recursive else DEPTHS[command])
        else:
            call.mirror.add(path)
        call.mirror.allow_writing(path)


def _add_target(call: Call, target: Path, sources: list[str]) -> None:
    """With whatever is in the way, so that Hadoop can refuse to replace it."""
    call.mirror.add(target, mirror.OUTLINED, depth=0)
    call.mirror.allow_writing(target)
    for source in sources if target.is_dir() else ():
        for path in _matches(target / posixpath.basename(source.rstrip("/")).replace("..", ".")):
            call.mirror.add(path, mirror.OUTLINED)


def _add_trash(call: Call) -> None:
    options = call.variables.get("HADOOP_CLIENT_OPTS", "")
    call.variables["HADOOP_CLIENT_OPTS"] = f"-Duser.home={call.mirror.root}/.user {options}"
    call.mirror.writable[f"{call.mirror.root}/.user/.Trash"] = Path.home() / ".Trash"


def _matches(pattern: Path) -> list[Path]:
    if os.path.exists(pattern) or not re.search(r"[*?\[{]", str(pattern)):
        return [pattern] * os.path.exists(pattern)
    from hadoop_lab.submit import local_files

    return list(map(local_files.to_path, local_files.find(str(pattern), True, 1).roots))
