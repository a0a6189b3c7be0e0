"""What to run, as `hlab run`, `pydoop submit` and `pydoop script` all say it."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hadoop_lab.cluster.base.hand_over import hand_over
from hadoop_lab.cluster.plan.home import Home

SUBMITTER = ["-P", "-m", "hadoop_lab.submitter"]  # the jobs' Python's arguments


class Request(NamedTuple):
    job: str
    words: Sequence[str]  # the job's own options, its inputs and its output
    local: bool = False
    reducers: int | None = None
    overwrite: bool = False
    uber: bool = True
    properties: Mapping[str, str] = {}
    files: Sequence[str] = ()
    counters_file: str | None = None
    show_help: bool = False
    trace: bool = False
    trace_key: str | None = None
    queue: str | None = None
    variation: tuple[int, str] | None = None  # hlab check's; see task.spec.Variation
    output_is_last: bool = False  # so no other word needs to be writable

    # Only Pydoop's commands set these.
    is_module: bool = False  # `job` may be a module's name
    function: str | None = None
    script: tuple[str, str, str | None] | None = None
    archives: Mapping[str, str] = {}  # by the name of the link in a task's folder
    hdfs_files: Mapping[str, str] = {}
    hdfs_archives: Mapping[str, str] = {}
    python_path: Sequence[str] = ()
    environment: Mapping[str, str] = {}
    jars: Sequence[str] = ()
    pretend: bool = False
    keep_scratch: bool = False


def command(request: Request, home: Home) -> tuple[list[str], dict[str, str]]:
    """The arguments and environment that run a request on the jobs' Python, which has Pydoop."""
    # The words stay apart: there may be thousands, and one argument can hold only 128 kB.
    words = [json.dumps(request._replace(words=())._asdict()), *request.words]
    python = home.require_job_python()
    environment = {**os.environ, **home.environment(), "PYTHONHASHSEED": "0", "LC_ALL": "C.UTF-8"}
    # Tasks on the cluster would not have these either.
    for foreign in ("PYTHONPATH", "PYTHONHOME", "MPLBACKEND"):
        environment.pop(foreign, None)
    return [python, *SUBMITTER, *words], environment


def launch(request: Request) -> None:
    hand_over(*command(request, Home()))
