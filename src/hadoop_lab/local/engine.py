"""Runs steps on this machine, one task after another, each in a process of its own."""

import contextlib
import os
import pickle
import re
import shutil
import signal
import sys
from collections import Counter
from pathlib import Path

from hadoop_lab import output as console
from hadoop_lab.cluster import room
from hadoop_lab.cluster.home import Home
from hadoop_lab.errors import LabError, MisuseError
from hadoop_lab.local.host import LocalHost
from hadoop_lab.submit import local_files
from hadoop_lab.submit.engine import INPUT_FORMAT, OUTPUT_FORMAT, File, Listing, Outcome, Plan
from hadoop_lab.submit.request import Request
from hadoop_lab.task import running
from hadoop_lab.task.spec import JAVA_KEY_READERS

_NEEDS_JAVA = (INPUT_FORMAT, OUTPUT_FORMAT, *JAVA_KEY_READERS, "mapreduce.job.combine.class")
_COMPRESS = "mapreduce.output.fileoutputformat.compress"


class LocalEngine:
    def __init__(self, home: Home, request: Request) -> None:
        self.home, self.request = home, request
        self.scratch: Path | None = None

    @staticmethod
    def _checked(path: str) -> str:
        if re.match(r"(?!file:)\w+://", path):
            raise MisuseError(f"--local reads and writes only this machine's files, not {path}.")
        return path

    def find(self, pattern: str, glob: bool) -> Listing:
        return local_files.find(self._checked(pattern), glob, room.block_size(self.home))

    def locate(self, path: str) -> tuple[str, bool]:
        return local_files.locate(self._checked(path))

    def explain_missing(self, path: str) -> str:
        from hadoop_lab.submit import missing
        from hadoop_lab.submit.cluster_engine import ClusterEngine

        try:
            with contextlib.closing(ClusterEngine(self.home, self.request)) as cluster:
                return missing.not_on_this_machine(path, cluster)
        except LabError:
            return missing.not_on_this_machine(path, None)

    def make_scratch(self, output: str) -> str:
        self.scratch = local_files.make_scratch(output)
        return f"{local_files.SCHEME}{self.scratch}"

    def bring_in(self, files: list[File]) -> list[File]:
        return files

    def run(self, plan: Plan) -> Outcome:
        for name, value in plan.spec.properties.items():
            if name in _NEEDS_JAVA or (name, value) == (_COMPRESS, "true"):
                raise MisuseError(f"{name}={value} needs Java. Leave out --local.")
        assert plan.splits is not None and self.scratch
        console.progress(f"Running {plan.name} locally")
        folder, shuffle = local_files.to_path(plan.output), self.scratch / "shuffle"
        folder.mkdir()
        shuffle.mkdir()
        conf = {**self.home.plan["properties"], "mapreduce.job.name": plan.name}
        hosts = [LocalHost(plan, conf, shuffle, "m", n) for n in range(len(plan.splits))]
        hosts += [LocalHost(plan, conf, shuffle, "r", n) for n in range(plan.reducers)]
        counters: Counter[tuple[str, str]] = Counter()
        notes = []
        for host in hosts:
            outcome = _run_task(host, plan)
            counters.update(outcome.counters)
            notes += outcome.notes
        shutil.rmtree(shuffle)
        (folder / "_SUCCESS").touch()
        return Outcome(dict(counters), notes)

    def fetch(self, folder: str, spare: Path) -> Path:
        return local_files.to_path(folder)

    def store(self, local: Path, folder: str) -> None:
        shutil.copytree(local, local_files.to_path(folder))

    def delete(self, folder: str) -> None:
        shutil.rmtree(local_files.to_path(folder))

    def publish(self, folder: str, output: str) -> None:
        local_files.publish(local_files.to_path(folder), output, self.request.overwrite)

    def close(self) -> None:
        if self.scratch:
            shutil.rmtree(self.scratch)


def _run_task(host: LocalHost, plan: Plan) -> Outcome:
    """A fork keeps the console for print and breakpoint, and keeps tasks' globals apart."""
    sys.stdout.flush()
    host.result_file.unlink(missing_ok=True)
    if (child := os.fork()) == 0:
        try:
            import faulthandler

            faulthandler.enable(all_threads=False)
            running.run(host, plan.spec)
            sys.stdout.flush()
        finally:
            os._exit(0)
    try:
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    except KeyboardInterrupt:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        raise
    if not host.result_file.exists():
        how = f"was ended by signal {-code}" if code < 0 else f"exited with code {code}"
        where = f"mapping {host.pieces[0].name}" if host.pieces else "reducing"
        raise LabError(f"Python {how} while {where}.")
    result: Outcome | str = pickle.loads(host.result_file.read_bytes())
    if isinstance(result, str):
        raise LabError(result)
    return result
