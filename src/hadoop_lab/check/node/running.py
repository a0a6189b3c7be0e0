"""One run from inside its walls. It leaves its output, counters and error in its folder."""

import contextlib
import importlib
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

from hadoop_lab.check.orders import Limits, Order
from hadoop_lab.cluster.base.cache import read_lock
from hadoop_lab.errors import LabError

assert sys.platform == "linux"

from hadoop_lab.check.node import java_jobs, mrjob_jobs, pydoop_jobs, streaming_jobs  # noqa: E402

ORDER, OUTPUT, COUNTERS, ERROR = "order.json", "output", "counters.json", "error.txt"
RUNNERS = {
    "pydoop": pydoop_jobs.run,
    "streaming": streaming_jobs.run,
    "mrjob": mrjob_jobs.run,
    "java": java_jobs.run,
    "javac": java_jobs.compile_sources,
}
# What a run would import on its way, and what most jobs do.
_IMPORTED_LATER = (
    *("argparse", "traceback", "encodings.utf_8_sig"),
    *("csv", "datetime", "decimal", "heapq", "statistics", "string", "mrjob.job"),
)


def import_all() -> None:
    for name in _IMPORTED_LATER:
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    read_lock("properties")


def run(order: Order, scratch: Path) -> NoReturn:
    (temporary := scratch / "tmp").mkdir()
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(temporary)
    os.environ["JAVA_TOOL_OPTIONS"] += (
        f' -Xmx{order.limits.memory_mb // 2}m "-Djava.io.tmpdir={temporary}"'
    )
    try:
        counters = RUNNERS[order.kind](order, scratch / OUTPUT)
    except (LabError, OSError) as fault:
        sys.stdout.flush()
        (scratch / ERROR).write_text(str(fault), "utf-8", "replace")
        os._exit(1)
    (scratch / COUNTERS).write_text(json.dumps(counters))
    sys.stdout.flush()
    os._exit(0)


if __name__ == "__main__":  # under bubblewrap
    fields = json.loads(Path(ORDER).read_bytes())
    run(Order(**fields)._replace(limits=Limits(*fields["limits"])), Path.cwd())
