"""Streaming jobs: scripts are checked before submitting, and a failed one's error is shown."""

import os
import re
import shlex
import shutil
import signal
import sys
from pathlib import Path

from hadoop_lab import file_uris, output
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands import readiness
from hadoop_lab.commands.arguments import GENERIC
from hadoop_lab.conversion import python2
from hadoop_lab.errors import LabError
from hadoop_lab.task import streaming as task

ROLES = ("-mapper", "-combiner", "-reducer")
# Hadoop's own rule for a command's words: either kind of quotes, and no escapes.
WORD = re.compile(r"""'([^']*)'|"([^"]*)"|([^ '"]+)""")
SCRIPT_SUFFIXES = (".py", ".sh")

Option = list[str]  # a name and its values


def prepare(home: Home, arguments: list[str]) -> list[str]:
    """The arguments for Hadoop. This returns in a child process, which the parent watches."""
    verb = arguments[:1] if arguments[0] == "streamjob" else []
    options = _options(arguments[len(verb) :])
    sent = _sent_files(options)
    scripts: list[Path] = []  # those that the jobs' Python runs
    for option in options.copy():
        if option[0] in ROLES and len(option) == 2 and _is_command(option[1], sent):
            words = ["".join(parts) for parts in WORD.findall(option[1])]
            if script := _script(words, sent):
                scripts += [script] * _is_for_jobs_python(words, script)
                if (
                    not script.is_absolute()
                    and script.name not in sent
                    and script not in sent.values()
                ):
                    sent[script.name] = script
                    options.append(["-file", str(script)])
            command = WORD.sub(lambda word: _as_in_container(word[0], sent), option[1])
            option[1] = f"python -Im {task.__name__} {option[0][1:]} {command}"
    if faults := python2.faults(scripts):
        raise LabError(*faults)
    readiness.require_for_job(home)
    if ["-background"] not in options:
        report = f"/tmp/.hlab-streaming-{os.urandom(8).hex()}"
        options.append(["-cmdenv", f"{task.REPORT_VARIABLE}={report}"])
        if child := os.fork():
            _watch(home, child, report, _values(options, "-output"), scripts)
    for option in options:
        if option[0] == "-file":  # the resident client has another working folder
            option[1:] = (os.path.abspath(it) if os.path.exists(it) else it for it in option[1:])
    # Hadoop takes generic options only before all others.
    options.sort(key=lambda option: not (option[0] in GENERIC or option[0].startswith("-D")))
    return [*verb, *(word for option in options for word in option)]


def _options(arguments: list[str]) -> list[Option]:
    options: list[Option] = []
    for word in arguments:
        if word.startswith("-") or not options:
            options.append([word])
        else:
            options[-1].append(word)
    return options


def _values(options: list[Option], name: str) -> list[str]:
    return [value for option in options if option[0] == name for value in option[1:]]


def _sent_files(options: list[Option]) -> dict[str, Path | None]:
    """Each file by its name in the container; None for one that is not on this machine."""
    sent: dict[str, Path | None] = {}
    listed = [*_values(options, "-files"), *_values(options, "-cacheFile")]
    for entry in (*_values(options, "-file"), *filter(None, ",".join(listed).split(","))):
        path, _, link = file_uris.plain(entry).partition("#")
        sent[link or os.path.basename(path)] = Path(path) if os.path.isfile(path) else None
    return sent


def _is_command(text: str, sent: dict[str, Path | None]) -> bool:
    """As opposed to a Java class, NONE or aggregate."""
    if not re.fullmatch(r"[\w.$]*", text) or text.endswith(SCRIPT_SUFFIXES):
        return bool(WORD.search(text))
    return text in sent or bool(shutil.which(text))


def _script_word(words: list[str]) -> str:
    """The program, or the first thing that Python or a shell is given, options apart."""
    if not re.fullmatch(f"{task.PYTHON}|sh|bash", os.path.basename(words[0])):
        return words[0]
    return next((word for word in words[1:] if word in ("-c", "-m") or word[:1] != "-"), "")


def _script(words: list[str], sent: dict[str, Path | None]) -> Path | None:
    """The local file that a command runs, whether or not the user remembered to send it."""
    word = _script_word(words)
    if (name := word.removeprefix("./")) in sent:
        return sent[name]
    is_users = word.endswith(SCRIPT_SUFFIXES) or _sent_name(word, sent)
    return Path(word) if is_users and os.path.isfile(word) else None


def _is_for_jobs_python(words: list[str], script: Path) -> bool:
    runner = task.interpreter(str(script)) if _script_word(words) == words[0] else words
    return bool(runner) and task.is_jobs_python(runner[0])


def _sent_name(word: str, sent: dict[str, Path | None]) -> str | None:
    if word in sent or not os.path.isfile(word):
        return None
    return next((name for name, path in sent.items() if path and path.samefile(word)), None)


def _as_in_container(quoted: str, sent: dict[str, Path | None]) -> str:
    """A sent file lies in the container's own folder, wherever it came from."""
    word = quoted.strip("'\"")
    return quoted.replace(word, name) if (name := _sent_name(word, sent)) else quoted


def _watch(home: Home, child: int, report: str, outputs: list[str], scripts: list[Path]) -> None:
    signal.signal(signal.SIGINT, lambda *_: os.kill(child, signal.SIGINT))
    signal.signal(signal.SIGTERM, lambda *_: os.kill(child, signal.SIGTERM))
    from hadoop_lab.cluster.node import web  # slow, but the job is already under way

    os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)  # unreaped, its id stays its own
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    client = web.webhdfs(home)
    try:
        with client.read(report, encoding="utf-8") as file:
            failure = file.read()
        client.delete(report)
    except web.ERRORS:
        failure = ""  # no command failed
    if status and failure:
        again = [f"Before you run it again: hdfs dfs -rm -r {shlex.quote(out)}" for out in outputs]
        output.error("\n".join(filter(None, [failure, *again, python2.advice(*scripts)])))
    sys.exit(status if status >= 0 else 128 - status)
