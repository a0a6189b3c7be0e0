"""Runs a case each way. A way leaves its output, console and command in a folder of its name."""

import json
import re
import secrets
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from devtools.differential.case import COUNTER_GROUP, Case, Run
from devtools.differential.java_jobs import JVM_STATE
from devtools.differential.plain import SECONDS_FOR_A_JOB, Plain
from devtools.differential.properties import RECURSIVE
from hadoop_lab.local.testing import Cluster

_TASK_OPTIONS = "mapred.child.java.opts"
_JOB_COUNTERS = "org.apache.hadoop.mapreduce.JobCounter"
# The local runner starts a job's thread a moment before it gives the job its token.
_NO_TOKEN_YET = re.compile(r"NullPointerException\s+at it\.crs4\.\S+\.Application\.<init>")


def _defines(properties: dict[str, str]) -> list[str]:
    return [word for name, value in properties.items() for word in ("-D", f"{name}={value}")]


def _printed_counters(console: str, group: str) -> dict[str, int]:
    lines = re.findall(rf"^\t{group} ?\n((?:\t\t.*\n)+)", console, re.MULTILINE)[-1:]
    return {name: int(value) for name, value in re.findall(r"\t\t(.*)=(\d+)", "".join(lines))}


class Ways:
    def __init__(self, case: Case, folder: Path, cluster: Cluster, plain: Plain) -> None:
        self.case, self.folder, self.cluster, self.plain = case, folder, cluster, plain
        self.hdfs = cluster.hdfs
        self.remote = self.hdfs.resolve(f"differential-{case.seed}-{secrets.token_hex(4)}")

    def run_all(self) -> dict[str, Run]:
        case = self.case
        case.write(self.folder)
        for name, data in case.inputs.items():
            self.hdfs.write(f"{self.remote}/input/{name}", data)
        ways = {
            "plain": self._plain,
            "local": self._local,
            "uber": self._uber,
            "containers": self._containers,
        }
        if case.kind != "pydoop":
            del ways["local"]
        runs = {}
        try:
            for name, way in ways.items():
                (self.folder / name).mkdir()
                runs[name] = way(self.folder / name)
        finally:
            self.hdfs.delete(self.remote, recursive=True)
        return runs

    def _plain(self, here: Path) -> Run:
        case = self.case
        if case.has(*JVM_STATE):  # the local runner has one JVM; Hadoop's own master starts many
            return self._containers(here, {"yarn.app.mapreduce.am.env": "HLAB_MASTER=stock"})
        paths = f"{self.folder}/input", f"{here}/out"
        if case.kind == "pydoop":
            tool, arguments = "it.crs4.pydoop.mapreduce.pipes.Submitter", self._pipes(here, *paths)
        else:
            tool = "Generated" if case.kind == "java" else "org.apache.hadoop.streaming.StreamJob"
            arguments = self._tool_arguments({}, *paths)
        for _ in range(3):
            shutil.rmtree(here / "out", ignore_errors=True)
            succeeded, console = self.plain.run(tool, arguments)
            if not _NO_TOKEN_YET.search(console):
                break
        return self._collect(here, [tool, *arguments], succeeded, console)

    def _pipes(self, here: Path, source: str, target: str) -> list[str]:
        """The arguments that `pydoop submit` gives Pydoop's Submitter."""
        case, launcher = self.case, here / "launcher"
        self.plain.write_launcher(self.folder / "job", launcher)
        properties = {
            "mapreduce.map.output.compress": "true",
            "mapreduce.job.reduces": str(case.reducers),
            "mapreduce.pipes.isjavarecordreader": str(not case.has("reader")).lower(),
            "mapreduce.pipes.isjavarecordwriter": str(not case.has("writer")).lower(),
            # Under the local runner, Pydoop takes the program's URI for a path.
            "mapreduce.pipes.executable.interpretor": str(launcher),
            RECURSIVE: "true",  # as hlab run always is
        }
        return [
            *_defines(properties | case.properties),
            *("-libjars", str(self.plain.pydoop_jar), "-program", str(launcher)),
            *("-input", source, "-output", target),
        ]

    def _tool_arguments(self, more: dict[str, str], source: str, target: str) -> list[str]:
        case = self.case
        generic = _defines(case.properties | more | {"mapreduce.job.reduces": str(case.reducers)})
        generic += ["-files", ",".join(f"{self.folder}/job/{name}" for name in case.job_files)]
        if case.kind == "java":
            return [*generic, source, target]
        return [*generic, *case.options, "-input", source, "-output", target]

    def _hlab_run(self, here: Path, options: list[str], source: str, target: str) -> list[str]:
        case = self.case
        return [
            *(sys.executable, "-m", "hadoop_lab", "run", *options, *_defines(case.properties)),
            *("--reducers", str(case.reducers), "--counters", f"{here}/counters.json"),
            *(f"{self.folder}/job" + "/job.py" * (not case.has("folder")), source, target),
        ]

    def _local(self, here: Path) -> Run:
        command = self._hlab_run(here, ["--local"], f"{self.folder}/input", f"{here}/out")
        return self._collect(here, command, *self._call(command))

    def _uber(self, here: Path) -> Run:
        return self._on_cluster(here, {}, uber=True)

    def _containers(self, here: Path, more: dict[str, str] | None = None) -> Run:
        # The optimising compiler only slows tasks as short as these.
        quick = f"{self.cluster.home.setting(_TASK_OPTIONS)} -XX:TieredStopAtLevel=1"
        return self._on_cluster(here, {_TASK_OPTIONS: quick, **(more or {})}, uber=False)

    def _on_cluster(self, here: Path, more: dict[str, str], uber: bool) -> Run:
        home, remote = self.cluster.home, f"{self.remote}/{here.name}"
        paths = f"{self.remote}/input", f"{remote}/out"
        self.hdfs.makedirs(remote)
        if self.case.kind == "pydoop":
            more["differential.webhdfs"] = home.url("namenode")
            more["differential.user"] = home.plan.user
            command = self._hlab_run(here, _defines(more) + ["--no-uber"] * (not uber), *paths)
        else:
            if not uber:
                more["mapreduce.job.ubertask.enable"] = "false"
            jar = [str(self.plain.job_jar), "Generated"]
            if self.case.kind == "streaming":
                jar = [str(home.share / "tools" / "lib" / self.plain.streaming_jar.name)]
            command = ["hadoop", "jar", *jar, *self._tool_arguments(more, *paths)]
        ended = self._call(command)
        for (folder, _), _, files in self.hdfs.walk(remote, status=True):
            for name, status in files:
                copy = here / Path(folder, name).relative_to(remote)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.touch()
                if status["length"]:
                    with self.hdfs.read(f"{folder}/{name}") as file:
                        copy.write_bytes(file.read())
        return self._collect(here, command, *ended)

    def _call(self, command: list[str]) -> tuple[bool, str]:
        ended = subprocess.run(
            ["timeout", "--verbose", "--signal=INT", "-k30", str(SECONDS_FOR_A_JOB), *command],
            env=self.cluster.env,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            check=False,
        )
        return ended.returncode == 0, ended.stdout

    @staticmethod
    def _collect(here: Path, command: list[str], succeeded: bool, console: str) -> Run:
        (here / "console.txt").write_text(f"$ {shlex.join(command)}\n{console}")
        files = {
            str(path.relative_to(here)): path.read_bytes()
            for path in here.glob("out*/**/[!.]*")
            if path.is_file()
        }
        if (here / "counters.json").exists():
            groups = json.loads((here / "counters.json").read_bytes())
            own, tasks = groups.get(COUNTER_GROUP, {}), groups.get(_JOB_COUNTERS, {})
        else:
            own = _printed_counters(console, COUNTER_GROUP)
            tasks = _printed_counters(console, "Job Counters")
        maps = tasks.get("TOTAL_LAUNCHED_MAPS", tasks.get("Launched map tasks", 0))
        return Run(succeeded, console, files, own, maps, "TOTAL_LAUNCHED_UBERTASKS" in tasks)
