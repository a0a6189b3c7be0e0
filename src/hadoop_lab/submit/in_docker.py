"""Runs one Request in the Docker form's client container, and brings its output back."""

import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from hadoop_lab import assets, output
from hadoop_lab.cluster.forms.docker.call import Call
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError
from hadoop_lab.submit import job_files, local_files, outputs
from hadoop_lab.submit.leftovers import RunFolder, sweep
from hadoop_lab.submit.request import Request


def run(request: Request) -> int:
    with Call(Home()) as call:
        receipts = call.new_folder("receipts")
        inside = _with_files_sent(call, request)._replace(
            counters_file=f"{receipts}/counters", output_name_file=f"{receipts}/output"
        )
        settings = json.dumps(inside._replace(words=())._asdict())
        command = ["python", "-Pm", "hadoop_lab.submitter", settings, *inside.words]
        if status := call.run(command, has_input=request.local):
            return status
        with tempfile.TemporaryDirectory() as scratch:
            call.fetch(receipts, fetched := Path(scratch, "receipts"))
            if (fetched / "output").exists():
                _bring_output(call, os.fsdecode((fetched / "output").read_bytes()), request)
                if request.counters_file:
                    shutil.copyfile(fetched / "counters", request.counters_file)
    return 0


def _with_files_sent(call: Call, request: Request) -> Request:
    for path in job_files.gather(request)[1].values():
        if not path.is_relative_to(assets.JOBS) or "/" in request.job:
            call.send(str(path))
    words = zip(["", *request.words], request.words, strict=False)
    return request._replace(
        job=call.place(request.job),
        words=[_sent_word(call, before, word, request.local) for before, word in words],
        files=list(map(call.send, request.files)),
        archives={link: call.send(path) for link, path in request.archives.items()},
        jars=list(map(call.send, request.jars)),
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
    if not (is_local or path.startswith(local_files.SCHEME)):
        # Its name alone lets the job say that an input is here and not in HDFS.
        return path if path.startswith("/") or not path else call.send(path, content=False)
    if not local_files.locate(path)[1]:
        for file in local_files.find(path, True, 1).files:
            call.send(file.path)
    return call.send(path)


def _bring_output(call: Call, names: str, request: Request) -> None:
    name, *side_files = names.split("\0")
    targets = (local_files.locate(word)[0] for word in request.words)
    if not (target := next((it for it in targets if call.place(it) == name), None)):
        return
    inside = Path(name.removeprefix(local_files.SCHEME))
    run = RunFolder.make(home := Home())
    try:
        sweep(home)
        copies = local_files.make_scratch(target, run) / "copy"
        for each in (inside.name, *side_files):
            (copies / each).parent.mkdir(parents=True, exist_ok=True)
            call.fetch(str(inside.parent / each), copies / each)
        if request.overwrite:
            outputs.require_written_by_a_job(target, local_files.find(target, False, 1))
        for line in local_files.publish(copies / inside.name, target, request.overwrite).displaced:
            output.progress(line)
    finally:
        run.clear()


if __name__ == "__main__":
    try:
        sys.exit(run(Request(**json.loads(sys.argv[1]))._replace(words=sys.argv[2:])))
    except (LabError, OSError) as fault:
        output.error(str(fault))
        sys.exit(getattr(fault, "exit_code", 1))
