"""hlab run and Pydoop's commands: a Request's files, inputs and output on this machine."""

import json
import os
import re

from hadoop_lab import assets, file_uris
from hadoop_lab.commands.remote import mirror
from hadoop_lab.commands.remote.call import Call
from hadoop_lab.submit import job_files, local_files
from hadoop_lab.submit.request import SUBMITTER, Request


def run(call: Call, settings: str, *given: str) -> int:
    request = Request(**json.loads(settings))._replace(words=given)
    for path in job_files.gather(request)[1].values():
        if not path.is_relative_to(assets.JOBS) or "/" in request.job:
            call.mirror.add(path)
    call.mirror.add(mirror.absolute(request.job), mirror.OUTLINED, depth=1)
    pairs = zip(["", *given], given, strict=False)
    words = [_sent_word(call, before, word, request.local) for before, word in pairs]
    # Only the loaded job knows which word is its output. Side files go beside that.
    for word in given[-1:] if request.output_is_last else given:
        if word.startswith(file_uris.SCHEME) or (request.local and not word.startswith("-")):
            path = mirror.absolute(word)
            if request.overwrite or not os.path.lexists(path):
                call.mirror.allow_writing(path.parent)
    if request.counters_file:
        call.mirror.allow_writing(mirror.absolute(request.counters_file))
    inside = request._replace(
        job=call.mirror.word(request.job),
        words=(),
        files=list(map(call.send, request.files)),
        archives={link: call.send(path) for link, path in request.archives.items()},
        jars=list(map(call.send, request.jars)),
        counters_file=request.counters_file and call.send(request.counters_file),
    )
    call.variables |= {name: os.environ[name] for name in os.environ.keys() & {"PYTHONBREAKPOINT"}}
    # The job may fetch pyarrow, from the user's mirror.
    pips = {name: text for name, text in os.environ.items() if name.startswith("PIP_")}
    call.variables |= {name: text for name, text in pips.items() if not os.path.isabs(text)}
    return call.run(
        ["python", *SUBMITTER, json.dumps(inside._asdict()), *words],
        needs_cluster=not (request.local or request.show_help or request.pretend),
        has_input=request.local and os.isatty(0),  # for breakpoint()
    )


def _sent_word(call: Call, before: str, word: str, is_local: bool) -> str:
    """Only the loaded job knows which words are its options' values, so any may be a file."""
    if word.startswith("-"):
        name, equals, value = word.partition("=")
        return f"{name}={_sent_word(call, name, value, False)}" if equals else word
    if before.startswith("--") and os.path.isfile(word):
        return call.send(word)
    parts = [word] if local_files.locate(word)[1] else re.split(r",(?![^{]*\})", word)
    return ",".join(_sent_path(call, part, is_local) for part in parts)


def _sent_path(call: Call, path: str, is_local: bool) -> str:
    if not (is_local or path.startswith(file_uris.SCHEME)):
        if path and not path.startswith("/"):
            # Its name alone lets the job say that an input is here and not in HDFS.
            call.mirror.add(mirror.absolute(path), mirror.OUTLINED, depth=0)
        return path
    if not local_files.locate(path)[1]:
        for file in local_files.find(path, True, 1).files:
            call.send(file.path)
    return call.send(path) if path else path
