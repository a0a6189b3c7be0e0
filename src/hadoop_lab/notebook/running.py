"""`hlab run` under a cell."""

import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands.add_ons.jupyter import PAGES_HOST_VARIABLE
from hadoop_lab.errors import LabError
from hadoop_lab.local.testing import CounterGroups
from hadoop_lab.notebook import showing
from hadoop_lab.notebook.result import Output, Result

# The end of its input stops the job, so an interrupt does, and so does the kernel's death.
_UNTIL_INPUT_ENDS = 'exec 3<&0; (read _ <&3; kill 0) > /dev/null 2>&1 & exec "$@" < /dev/null 3<&-'
_ERROR = re.compile(r"[Ee]rror: ")
_WORDS_FOR_A_CELL = {
    rf"\A{_ERROR.pattern}": "",
    r"hlab run --(overwrite|local)\b": r"\1=True",
    r"(hlab run )?--file PATH": 'file="PATH"',
    r"hlab run \S+ INPUT OUTPUT": 'notebook.run(job, "INPUT", "OUTPUT")',
    r"See: hlab run \S+ --help": "See: help(notebook.run)",
    r"\S+/hlab-notebook-\w+/job/": "",
}
_WROTE = re.compile(r"^Wrote (.*?)(?:, and beside it .*,)? in [\d.]+ s$", re.MULTILINE)
_APPLICATION = re.compile(r"^Running .*/proxy/(application_\w+)/$", re.MULTILINE)


def run(
    job: object, paths: Sequence[object], options: Mapping[str, object], report: bool
) -> Result:
    home, words = Home(), list(map(str, paths))
    home.require_job_python()
    with tempfile.TemporaryDirectory(prefix="hlab-notebook-") as temporary:
        counters = Path(str(options.get("counters") or f"{temporary}/counters.json"))
        usually_on: set[str] = set()
        if isinstance(job, str | os.PathLike):
            words.insert(0, os.fspath(job))
        else:
            from hadoop_lab.notebook import job_folder

            written = job_folder.write(job, Path(temporary, "job"), words)
            words, usually_on = [*written.arguments, *words], written.flags_usually_on
        flags = _flags({**options, "counters": counters}, usually_on)
        console = _follow([sys.executable, "-Pm", "hadoop_lab", "run", *words, *flags], home)
        if not (written_to := _WROTE.findall(console)):  # as after help=True
            return Result({}, CounterGroups(), console)
        groups = json.loads(counters.read_bytes()).items()
    output = Output(home, written_to[-1])
    showing.show_output(output)
    if report and (applications := _APPLICATION.findall(console)):
        showing.show_report(home, applications[-1])
    return Result(output, CounterGroups({name: Counter(it) for name, it in groups}), console)


def _flags(options: Mapping[str, object], usually_on: set[str]) -> Iterator[str]:
    for keyword, value in options.items():
        name = keyword.replace("_", "-")
        if isinstance(value, Mapping):
            value = [f"{key}={_as_property(it)}" for key, it in value.items()]
        if value is True:
            yield f"--{name}"
        elif value is False:
            yield from [f"--no-{name}"] * (name in usually_on)
        elif value is not None:
            for each in value if isinstance(value, list | tuple) else [value]:
                yield f"-D{each}" if name == "D" else f"--{name}={each}"


def _as_property(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _follow(command: list[str], home: Home) -> str:
    """Print what it says as it comes, and return that. Its error is raised instead."""
    said: list[str] = []
    held: list[str] = []
    with subprocess.Popen(
        ["sh", "-c", _UNTIL_INPUT_ENDS, "sh", *command],
        env=os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONBREAKPOINT": "0"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        assert process.stdin and process.stdout
        try:
            for line in process.stdout:
                line = _with_links_that_open(line, home)
                said.append(line)
                if held or _ERROR.match(line):
                    held.append(line)
                else:
                    print(line, end="", flush=True)
            status = process.wait()
        except KeyboardInterrupt:
            with contextlib.suppress(KeyboardInterrupt):
                process.communicate()  # which closes its input
            raise Interrupted("Interrupted. The job was stopped.") from None
    if status:
        message = "".join(held).rstrip()
        for pattern, in_a_cell in _WORDS_FOR_A_CELL.items():
            message = re.sub(pattern, in_a_cell, message)
        raise LabError(message or f"hlab run ended with status {status}")
    print("".join(held), end="")  # a local job printed it
    return "".join(said)


def _with_links_that_open(line: str, home: Home) -> str:
    page = urlsplit(home.url("resourcemanager"))
    host = os.environ.get(PAGES_HOST_VARIABLE, page.hostname)
    return line.replace(f"//{page.netloc}/", f"//{host}:{page.port}/")


class Interrupted(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]
