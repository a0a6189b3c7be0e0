"""The Hadoop properties of one step."""

import json
import marshal
import re
from base64 import b64encode
from collections.abc import Mapping

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.submit import properties, splits
from hadoop_lab.submit.engine import StepPlan
from hadoop_lab.submit.memory import python_mb
from hadoop_lab.submit.request import Request
from hadoop_lab.task import surroundings
from hadoop_lab.task.spec import INPUT_FORMAT, MB, OUTPUT_FORMAT, Piece

_UBER = "mapreduce.job.ubertask.enable"
_UBER_MAPS = 32
_TAGS = "mapreduce.job.tags"
_READ_AT_START = re.compile(r"LD_\w+|PYTHON(?!PATH)\w+|LC_\w+|LANG|TZ|MALLOC_\w+")


def job_conf(home: Home, request: Request, plan: StepPlan, tag: str) -> dict[str, str]:
    # job.xml cannot hold control characters; Python gets such values through the spec.
    chosen = {
        name: value
        for name, value in plan.spec.properties.items()
        if not re.search(properties.NOT_IN_XML, name + value) and name != properties.INPUT_DIR
    }
    conf = {**home.plan.properties, **chosen}
    work = splits.work(plan.inputs)
    uber = home.plan.workers == 1 and work <= splits.UBER_BYTES and conf.get(_UBER) != "false"
    defaults = {
        "mapreduce.job.name": plan.name,
        _UBER: str(uber).lower(),
        "mapreduce.job.ubertask.maxmaps": _UBER_MAPS,
        "mapreduce.job.ubertask.maxbytes": splits.UBER_BYTES,
        "mapreduce.task.progress-report.interval": 500,
        # Clearing the usual 100 MB takes a small task longer than its sorting does.
        "mapreduce.task.io.sort.mb": min(
            properties.number(conf, "mapreduce.task.io.sort.mb", 100), 8 + 2 * work // MB
        ),
    }
    fixed: dict[str, object] = {
        "hlab.map.python.mb": python_mb(conf, "map"),
        "hlab.reduce.python.mb": python_mb(conf, "reduce"),
        "hlab.python.env": json.dumps(_variables_for_java(request.environment)),
        _TAGS: ",".join(filter(None, (conf.get(_TAGS), tag))),
        **_formats(plan),
    }
    if not request.uber:
        fixed[_UBER] = "false"
    return {name: str(value) for name, value in {**defaults, **chosen, **fixed}.items()}


def _variables_for_java(variables: Mapping[str, str]) -> dict[str, list[str]]:
    """Those that must be set before Python starts. It sets the others itself."""
    return {n: surroundings.parts(v) for n, v in variables.items() if _READ_AT_START.fullmatch(n)}


def _formats(plan: StepPlan) -> Mapping[str, str]:
    formats = {}
    if plan.splits is not None:
        formats[INPUT_FORMAT] = "hlab.bridge.PlannedInputFormat"
        formats["hlab.input.plan"] = json.dumps(list(map(_describe, plan.splits)))
    if plan.spec.output != "java":
        formats[OUTPUT_FORMAT] = "hlab.bridge.BlockOutputFormat"
    if plan.spec.output in ("pickled", "format"):
        formats[properties.COMPRESS] = "false"
    return formats


def _describe(pieces: list[Piece]) -> dict[str, object]:
    return {
        "pieces": b64encode(marshal.dumps(list(map(tuple, pieces)))).decode(),
        "length": sum(piece.length for piece in pieces),
        "path": pieces[0].path,
        "offset": pieces[0].offset,
    }
