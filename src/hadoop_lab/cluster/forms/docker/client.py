"""The client container, as this machine's launchers use it. It stays light."""

import json
from collections.abc import Sequence
from pathlib import Path

from hadoop_lab.cluster.forms.docker import (
    CLIENT,
    GATEWAY,
    HOME,
    MASTER,
    SECOND_MASTER,
    conf_files,
    standby,
)
from hadoop_lab.cluster.forms.docker.engine import NOT_RUNNING, Engine, Feed, Write, converse
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError


class Client:
    node_home = HOME

    def __init__(self, root: str, project: str) -> None:
        self.home, self._engine = Home(Path(root)), Engine(project)

    def prepare(self, command: Sequence[str], needs_cluster: bool) -> None:
        self._command, self._started = command, standby.take(self.home, command)
        running = self._started[0] if self._started else list(self._engine.running())
        if needs_cluster and {MASTER, SECOND_MASTER}.isdisjoint(running):
            raise LabError(NOT_RUNNING)
        if CLIENT not in running:
            with self._engine.api() as api:
                api.start(self._engine.name(CLIENT))
        self._send_edits({*running, CLIENT} - {GATEWAY})

    def execute(self, feed: Feed, stdout: Write, stderr: Write) -> int:
        if not self._started:
            return self._engine.execute(CLIENT, self._command, feed, stdout, stderr)
        _, run, line = self._started
        converse(line, standby.frames(line), feed, stdout, stderr)
        return self._engine.status(run)

    def execute_beside(self, command: Sequence[str], feed: Feed, stdout: Write) -> int:
        return self._engine.execute(CLIENT, command, feed, stdout, lambda _: None)

    def _send_edits(self, nodes: set[str]) -> None:
        """As on one machine, the next command sees them: hdfs dfsadmin -refreshNodes does."""
        edited, record = json.dumps(conf_files.read(self.home)), conf_files.record(self.home)
        if record.exists() and record.read_text() == edited:
            return
        command, said = ["python", "-Im", conf_files.__name__], bytearray()
        for node in nodes:
            if self._engine.execute(
                node, command, lambda write: write(edited.encode()), said.extend, said.extend
            ):
                cause = said.decode(errors="replace")
                raise LabError(f"Could not copy {self.home.conf} to {node}: {cause}")
        record.write_text(edited)
