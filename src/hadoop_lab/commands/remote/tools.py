"""python, pytest, javac and the like. They may read and write any file around them."""

import os
import re
from pathlib import Path

from hadoop_lab.commands.remote import mirror
from hadoop_lab.commands.remote.call import Call

BEFORE_A_LIST = ("-cp", "-classpath", "-sourcepath", "-bootclasspath")
# Input is taken whether it is read or not, so the others get only a terminal's.
WITH_INPUT = ("python", "python3", "java", "hdfscli")
# Variables that describe this machine.
OWN = re.compile(r"LC_\w+|LANG|HOSTNAME|PYTHONHOME|MPLBACKEND|\w*PATH|\w*_proxy", re.IGNORECASE)


def run(call: Call, tool: str, arguments: list[str]) -> int:
    for name, text in os.environ.items():
        if not (OWN.fullmatch(name) or os.path.isabs(text)):
            call.variables.setdefault(name, text)
    for name in filter(os.environ.get, ("CLASSPATH", "PYTHONPATH")):
        call.variables[name] = call.path_list(os.environ[name])
    if os.isatty(1):  # the node has only pipes
        call.variables |= {"PYTHONUNBUFFERED": "1", "PY_COLORS": "1"}
    if tool.startswith("python") and not arguments and os.isatty(0):
        arguments = ["-i"]
    is_pip = tool.startswith("pip") or arguments[:3] == ["-P", "-m", "pip"]
    if not is_pip:
        add_working_folder(call)
    words = with_files_sent(call, arguments)
    plan = call.client.home.last_plan()
    reads_input = tool in WITH_INPUT or bool(plan and tool in plan.launchers)
    has_input = os.isatty(0) or (reads_input and not is_pip)
    return call.run([tool, *words], has_input=has_input, is_data=True)


def add_working_folder(call: Call) -> None:
    call.mirror.add_nearby(Path.cwd())
    call.mirror.allow_writing(Path.cwd())


def with_files_sent(call: Call, arguments: list[str]) -> list[str]:
    pairs = zip(["", *arguments], arguments, strict=False)
    return [
        call.path_list(it) if before in BEFORE_A_LIST else _sent(call, it) for before, it in pairs
    ]


def _sent(call: Call, word: str) -> str:
    """A word names a file if one is there, or could be made there."""
    if on_node := call.kits(word):
        return on_node
    start, name, end = re.findall(r"\A(-[\w.-]+=|@|)(.*?)(::.*|)\Z", word, re.DOTALL)[0]
    path = mirror.absolute(name)
    is_new = os.path.isdir(path.parent) and len(path.parts) > 2 and os.sep in os.path.normpath(name)
    if not name or name.startswith(("/dev/", "/proc/")) or not (os.path.exists(path) or is_new):
        return word
    if path.is_dir():
        call.mirror.add_nearby(path)
    else:
        call.mirror.add(path)
        if path.suffix in (".py", ".java"):  # it may import its neighbours
            call.mirror.add_nearby(path.parent)
    call.mirror.allow_writing(path if path.is_dir() else path.parent)
    return f"{start}{call.mirror.word(name)}{end}"
