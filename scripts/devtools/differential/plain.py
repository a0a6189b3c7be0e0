"""The oracle: Hadoop's own local job runner and Pydoop's own runtime, in one long-lived JVM."""

import json
import os
import secrets
import select
import shlex
import signal
import subprocess
import threading
from pathlib import Path

from devtools.differential.case import PROGRAMS
from devtools.plain_hadoop import FAST_JVM, PlainHadoop
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.install.runtime import pydoop_jars
from hadoop_lab.cluster.node.job_token import token_file

SECONDS_FOR_A_JOB = 600


class Plain:
    def __init__(self, root: Path, block_size: int) -> None:
        self.hadoop = PlainHadoop(root, FAST_JVM)
        self.root, self.log = root, root / "runner.log"
        (root / "job.token").write_bytes(token_file(secrets.token_bytes(20)))
        self.hadoop.configure(
            {
                "hadoop.tmp.dir": str(root / "data"),
                "mapreduce.jobtracker.staging.root.dir": str(root / "staging"),
                "core-site:fs.local.block.size": str(block_size),
                "core-site:fs.file.impl": "PlainRunner$SortedFiles",
                # Pipes needs a job token, and the local runner makes none.
                "mapreduce.job.credentials.binary": str(root / "job.token"),
                "mapreduce.client.progressmonitor.pollinterval": "20",
                "mapreduce.client.completion.pollinterval": "20",
            }
        )
        runtime = self.hadoop.cache.runtime
        (self.pydoop_jar,) = (jar for jar in pydoop_jars(runtime) if jar.name == "pydoop.jar")
        (self.streaming_jar,) = self.hadoop.share.glob("tools/lib/hadoop-streaming-*.jar")
        self.job_jar = self._compile(runtime / "bin")
        self.one_job_at_a_time = threading.Lock()  # they share the JVM's working folder
        self.jvm: subprocess.Popen[str] | None = None

    def _compile(self, tools: Path) -> Path:
        classes, jar = self.root / "classes", self.root / "generated.jar"
        classes.mkdir()
        options = ["-J-XX:TieredStopAtLevel=1", "-proc:none", "-d", str(classes)]
        options += ["-classpath", ":".join(self.hadoop.core_jars)]
        failure = f"Could not build the Java in {PROGRAMS}:"
        programs.run([tools / "javac", *options, *PROGRAMS.glob("*.java")], failure=failure)
        programs.run([tools / "jar", "cf", jar, "-C", classes, "."], failure=failure)
        return jar

    def _start(self) -> "subprocess.Popen[str]":
        jars = f"{self.job_jar}:{self.pydoop_jar}:{self.streaming_jar}"
        logs = f"-Dhadoop.log.dir={self.root} -Dyarn.app.container.log.dir={self.root}"
        extra = {"HADOOP_CLASSPATH": jars, "JAVA_TOOL_OPTIONS": logs}
        with self.log.open("ab") as log:
            return subprocess.Popen(
                ["hadoop", "PlainRunner"],
                env=self.hadoop.environment() | extra,
                cwd=self.root,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,
            )

    def run(self, tool: str, arguments: list[str]) -> tuple[bool, str]:
        """Whether the tool succeeded, and what it and its tasks printed."""
        with self.one_job_at_a_time:
            self.log.write_bytes(b"")
            jvm = self.jvm = self.jvm or self._start()
            assert jvm.stdin and jvm.stdout
            print(json.dumps([tool, *arguments]), file=jvm.stdin, flush=True)
            # Pipes waits for ever for a Python that fails before it connects.
            answered = select.select([jvm.stdout], [], [], SECONDS_FOR_A_JOB)[0]
            code = jvm.stdout.readline() if answered else ""
            if not code:
                self.close()
            return code == "0\n", self.log.read_text(errors="replace")

    def write_launcher(self, job: Path, launcher: Path) -> None:
        """What `pydoop submit` would write, had it not refused the local runner."""
        start = "import job; job.__main__()"
        launcher.write_text(
            "#!/bin/bash\n"
            "chmod u+w jobTokenPassword .jobTokenPassword.crc\n"  # the next task writes them again
            f"cd {shlex.quote(str(job))}\n"
            f"exec python -B -u -c '{start}' 2>> {shlex.quote(str(self.log))}\n"
        )
        launcher.chmod(0o755)

    def close(self) -> None:
        if jvm := self.jvm:
            self.jvm = None
            os.killpg(jvm.pid, signal.SIGKILL)
            jvm.communicate()
