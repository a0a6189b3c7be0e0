"""Java jobs: compiled once, and run by Hadoop's LocalJobRunner. See java/core/hlab/check."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from xml.sax.saxutils import escape

from hadoop_lab.check.orders import Counters, Order, add_counts
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError
from hadoop_lab.submit import local_files
from hadoop_lab.submit.properties import MAX_SIZE, REDUCES

assert sys.platform == "linux"

SHOWN_LINES = 40
_TASK_FAILED = re.compile(r"^WARN - job_local\w+$", re.MULTILINE)
_NOISE = re.compile(
    r"Picked up |\s+at (org\.apache\.hadoop|java\.util\.concurrent|sun\.|java\.lang\.Thread)"
    r"|.*PipeMapRed"  # which only says that a script failed, after the script has said why
)


def compile_sources(order: Order, output: Path) -> Counters:
    output.mkdir()
    options = ["-proc:none", "-nowarn", "-encoding", "UTF-8", "-d", str(output)]
    status, said = _call(["javac", *options, "-cp", _class_path(order), *order.inputs], output)
    if status:
        raise LabError(f"It does not compile:\n{_shown(said)}")
    return {}


def run(order: Order, output: Path) -> Counters:
    counters: Counters = {}
    if order.reducers is not None:
        order = order._replace(properties={REDUCES: str(order.reducers), **order.properties})
    words = [order.main_class, *order.options, *order.inputs, str(output)]
    run_main(order, Path(order.job), words, counters)
    return counters


def run_main(order: Order, folder: Path, words: Sequence[str], counters: Counters) -> None:
    """The order's properties stand in site files, so that the job's own choices come first."""
    own = Path(tempfile.mkdtemp())
    for name in ("conf", "work"):
        (own / name).mkdir()
    for name in os.listdir(folder):
        (own / "work" / name).symlink_to(folder / name)
    entries = "".join(
        f"<property><name>{escape(name)}</name><value>{escape(text)}</value></property>"
        for name, text in _properties(order, own).items()
    )
    for name in ("core-site.xml", "mapred-site.xml"):
        (own / "conf" / name).write_text(f"<configuration>{entries}</configuration>", "utf-8")
    status, said = _call(["java", "-cp", f"{own}/conf:{_class_path(order)}", *words], own / "work")
    if status or _TASK_FAILED.search(said):  # many a main() ignores the job's result
        raise LabError(f"The job failed:\n{_shown(_TASK_FAILED.sub('', said))}")
    if (saved := own / "counters").exists():
        rows = (line.split("\t") for line in saved.read_text("utf-8", "replace").splitlines())
        add_counts(counters, ((row[0], row[1], int(row[2])) for row in rows if len(row) == 3))


def _properties(order: Order, own: Path) -> dict[str, str]:
    conf = {
        "fs.file.impl": "hlab.fs.LocalFiles",
        "hadoop.tmp.dir": str(own / "hadoop"),
        "mapreduce.jobtracker.staging.root.dir": str(own / "staging"),
        "mapreduce.input.fileinputformat.input.dir.recursive": "true",
        "mapreduce.client.completion.pollinterval": "10",
        "mapreduce.client.progressmonitor.pollinterval": "10",
        "mapreduce.task.io.sort.mb": "16",
        "mapreduce.job.maps": "1",
        "hlab.check.counters": str(own / "counters"),
    }
    if most := order.properties.get(MAX_SIZE):  # the older API goes by a number of maps
        size = sum(
            it.size for path in order.inputs for it in local_files.find(path, False, 1).files
        )
        conf["mapreduce.job.maps"] = str(max(1, size // int(most)))
    if order.combines != 1 or order.value_order:
        conf["mapreduce.job.map.output.collector.class"] = "hlab.check.VariedCollector"
        conf["hlab.check.combines"] = str(order.combines)
        conf["hlab.check.value-order"] = order.value_order
    return conf | dict(order.properties)


def _class_path(order: Order) -> str:
    return ":".join([(Home().hadoop / "classpath").read_text("utf-8"), *order.class_path])


def _call(command: list[str], folder: Path) -> tuple[int, str]:
    with tempfile.TemporaryFile() as said:
        status = subprocess.call(command, cwd=folder, stderr=said)
        said.seek(max(0, said.tell() - (1 << 20)))
        return status, said.read().decode(errors="replace")


def _shown(said: str) -> str:
    lines = [line[:1000] for line in said.splitlines() if line and not _NOISE.match(line)]
    return "\n".join(lines[-SHOWN_LINES:]) or "It wrote nothing to stderr."
