"""Runs cases on a cluster. This erases its HDFS."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from devtools.shell_cases import suite
from hadoop_lab.cluster.node import web
from hadoop_lab.cluster.plan.home import JAR_FOLDERS, Home

CLASSES = {
    "dfs": "org.apache.hadoop.fs.FsShell",
    "dfsadmin": "org.apache.hadoop.hdfs.tools.DFSAdmin",
}
COMMAND_SECONDS = 60

Runner = Callable[[list[str]], list[str]]


class Verdict(NamedTuple):
    outcome: Literal["passes", "fails in a plain JVM too", "fails only in the launcher"]
    printed: str


class Replay:
    def __init__(self, home: Home, jar: Path) -> None:
        self.home, self.jar, self.hdfs = home, jar, web.webhdfs(home)
        self.namenode = str(home.setting("fs.defaultFS"))
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("HADOOP_", "YARN_"))}
        self.environment = inherited | home.environment()

    def judge(self, case: suite.Case) -> Verdict:
        passed, printed = self._try(case, self._launcher)
        if passed:
            return Verdict("passes", printed)
        if self._try(case, self._plain_jvm)[0]:
            return Verdict("fails only in the launcher", printed)
        return Verdict("fails in a plain JVM too", printed)

    def _launcher(self, command: list[str]) -> list[str]:
        return [f"{self.home.hadoop}/bin/hdfs", *command]

    def _plain_jvm(self, command: list[str]) -> list[str]:
        """Apache's classes and the site files, with nothing of the kit's."""
        jars = [f"{self.home.share}/{folder}/*" for folder in JAR_FOLDERS if folder != "lab"]
        java = [f"{self.home.java_home}/bin/java", "-XX:TieredStopAtLevel=1"]
        return [
            *java,
            "-cp",
            ":".join([str(self.home.conf), *jars]),
            CLASSES[command[0]],
            *command[1:],
        ]

    def _try(self, case: suite.Case, runner: Runner) -> tuple[bool, str]:
        """Hadoop runs the cases in a row, so some need a home that an earlier one left behind."""
        passed, printed = self._run(case, runner, with_home=False)
        return (passed, printed) if passed else self._run(case, runner, with_home=True)

    def _run(self, case: suite.Case, runner: Runner, *, with_home: bool) -> tuple[bool, str]:
        for name in self.hdfs.list("/"):
            self.hdfs.delete(f"/{name}", recursive=True)
        if with_home:
            self.hdfs.makedirs(f"/user/{self.home.plan.user}")
        with tempfile.TemporaryDirectory(prefix="hlab-case-") as name:
            folder = Path(name)
            suite.unpack_data(self.jar, folder / "data")
            printed = [self._execute(runner, command, folder) for command in case.commands][-1]
            # The next case erases every file; only safe mode and snapshots would outlast that.
            for command in case.cleanup:
                if {"-safemode", "-deleteSnapshot"}.intersection(command):
                    self._execute(self._launcher, command, folder)
            passed = all(
                suite.COMPARATORS[kind](self._fill(expected, folder), printed)
                for kind, expected in case.expectations
            )
        return passed, printed

    def _execute(self, runner: Runner, command: list[str], folder: Path) -> str:
        words = [self._fill(word, folder) for word in command]
        named = {uri for word in words for uri in re.findall("hdfs://[^/]+", word)}
        named |= {words[place + 1] for place, word in enumerate(words) if word == "-fs"}
        if others := named - {self.namenode}:
            return f"Not run, since it names another host: {min(others)}"
        return subprocess.run(
            runner(words),
            cwd=folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=COMMAND_SECONDS,
        ).stdout

    def _fill(self, text: str, folder: Path) -> str:
        text = text.replace("NAMENODE", self.namenode).replace("USERNAME", self.home.plan.user)
        return text.replace("CLITEST_DATA", f"file:{folder}/data/")
