"""The Docker form's launchers: in_docker HOME SCRIPT ARGUMENT... runs in the client container."""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from hadoop_lab import output
from hadoop_lab.cluster.forms.docker.call import Call
from hadoop_lab.cluster.plan.home import CONTAINER_HOME, Home
from hadoop_lab.commands import names
from hadoop_lab.errors import LabError, MisuseError

LISTS_OF_FILES = ("-files", "-libjars", "-archives", "-conf", "-file", "-tokenCacheFile")
COMMANDS = ("-mapper", "-reducer", "-combiner")


def run(home: Home, script: str, arguments: list[str]) -> int:
    inside = Home(Path(CONTAINER_HOME))
    with Call(home) as call:
        if arguments[:1] in (["dfs"], ["fs"]):
            return _file_shell(call, [script, arguments[0]], arguments[1:])
        words = _with_files_sent(call, arguments, str(home.hadoop))
        words = [word.replace(str(home.hadoop), str(inside.hadoop)) for word in words]
        return call.run([script, *words], has_input="-" in words)


def _with_files_sent(call: Call, arguments: list[str], hadoop_home: str) -> list[str]:
    sent: dict[str, str] = {}

    def send(entry: re.Match[str]) -> str:
        if entry[0].startswith((hadoop_home, "hdfs:")):
            return entry[0]
        return sent.setdefault(entry[0], call.send(entry[0]))

    def send_script(word: re.Match[str]) -> str:
        # Any other absolute path, such as /bin/cat, is meant on the workers.
        return sent.get(word[0]) or (word[0] if word[0].startswith("/") else send(word))

    words, options, option = list(arguments), [], ""
    for place, word in enumerate(arguments):
        options.append(option := word if word.startswith("-") else option)
        is_value = option != word and (option == "-file" or option == arguments[place - 1])
        if is_value and option in LISTS_OF_FILES:
            words[place] = re.sub(r"(?:^|(?<=,))[^,#]+", send, word)
        elif place == 1 and arguments[0] == "jar":
            words[place] = re.sub(r".+", send, word)
    for place, word in enumerate(arguments):
        if options[place] in COMMANDS and word not in COMMANDS:
            words[place] = re.sub(r"[^ '\"]*\w[^ '\"]*", send_script, word)
    return words


def _file_shell(call: Call, start: list[str], arguments: list[str]) -> int:
    command, places = names.operands(arguments)
    local, words = names.local_places(command, places), list(arguments)
    for place in places:
        if place not in local and words[place].startswith("file:"):
            raise MisuseError(
                f"{words[place]} would be a file of the client container. "
                "Use -put and -get for this machine's files"
            )
    if command in names.DOWNLOADS and places:
        target = names.local_path(words.pop()) if local else "."
        replaces = command == "-getmerge" or "-f" in words[: places[0]]
        return _download(call, [*start, *words], Path(target).absolute(), replaces)
    sources = [names.local_path(words[place]) for place in local if words[place] != "-"]
    for place in local:
        if words[place] in ("-", "/dev/stdin"):
            words[place] = "-"
        else:
            words[place] = call.send(names.local_path(words[place]))
    status = call.run([*start, *words], has_input="-" in words, is_data=True)
    if command == "-moveFromLocal" and not status:
        for source in sources:
            (shutil.rmtree if os.path.isdir(source) else os.unlink)(source)
    return status


def _download(call: Call, command: list[str], target: Path, replaces: bool) -> int:
    folder, name = (target, "") if target.is_dir() else (target.parent, target.name)
    landing = call.new_folder("downloads")
    with tempfile.TemporaryDirectory(prefix=".hlab-get-", dir=folder) as scratch:
        status = call.run([*command, f"{landing}/{name}"])
        call.fetch(landing, arrived := Path(scratch, "files"))
        moves = {path: folder / path.relative_to(arrived) for path in sorted(arrived.rglob("*"))}
        taken = [to for path, to in moves.items() if not path.is_dir() and os.path.lexists(to)]
        if taken and not replaces:
            raise LabError(f"{taken[0]} exists, so nothing was copied. To replace it, add -f")
        for path, to in moves.items():
            if path.is_dir():
                to.mkdir(exist_ok=True)
            else:
                path.replace(to)
    return status


def main() -> None:
    _, root, script, *arguments = sys.argv
    os.environ["HLAB_HOME"] = root
    try:
        if script.startswith("pydoop"):
            from hadoop_lab.submit import pydoop_cli

            sys.argv = [script, *arguments]
            pydoop_cli.main()
        sys.exit(run(Home(), script, arguments))
    except LabError as fault:
        output.error(str(fault))
        sys.exit(fault.exit_code)
    except OSError as fault:
        output.error(f"{fault.filename}: {fault.strerror}")
        sys.exit(1)


if __name__ == "__main__":
    main()
