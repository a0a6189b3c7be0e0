"""A conversation with hlab.submit.Submit, which is Hadoop's own client."""

import contextlib
import json
import os
import socket
import subprocess
import tempfile
from collections.abc import Callable
from typing import Any

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

_SERVICES = {"HDFS": "fs.defaultFS", "YARN": "yarn.resourcemanager.address"}


def _require_running(home: Home) -> None:
    """Hadoop's client would retry for minutes."""
    for service, name in _SERVICES.items():
        if all(map(_is_down, addresses := home.servers_of(name))):
            raise LabError(
                f"{service} is not running at {' or '.join(addresses)}. Start it with `hlab up`, "
                "or run the job without a cluster: hlab run --local"
            )


def _is_down(address: str) -> bool:
    host, _, port = address.rpartition(":")
    if port.isdecimal() and "$" not in host:
        try:
            socket.create_connection((host, int(port)), timeout=5).close()
        except OSError:
            return True
    return False


class Client:
    def __init__(self, home: Home) -> None:
        _require_running(home)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        # In a session of its own, it outlives Ctrl-C for long enough to kill the application.
        self._process = subprocess.Popen(
            [home.hadoop / "bin" / "hadoop", "hlab.submit.Submit"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            start_new_session=True,
        )

    def ask(self, verb: str, *words: str) -> Any:
        return self.request({"verb": verb, "words": words})

    def request(self, request: dict[str, Any], progress: Callable[..., None] | None = None) -> Any:
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        for line in self._process.stdout:
            if not line.startswith(b'{"'):
                continue  # the JVM's own messages, or a user's Java class's
            reply = json.loads(line)
            if "error" in reply:
                raise LabError(reply["error"].split("\n\tat ")[0])
            if "result" in reply:
                return reply["result"]
            if progress:
                progress(*reply["progress"])
        self._log.seek(max(0, os.fstat(self._log.fileno()).st_size - 3000))
        said = self._log.read().decode(errors="replace").strip()
        raise LabError(
            f"Hadoop's client ended early, so the job is stopped. Check the cluster: hlab status"
            f"\n{said}"
        )

    def close(self) -> bool:
        """Hang up, and tell whether it then killed any running application and tidied up."""
        try:
            self._process.communicate(timeout=60)
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            self._process.kill()
        return self._process.returncode == 0
