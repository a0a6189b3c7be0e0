"""The grader's end of check.node: sends it files and orders, from any number of threads.

It talks only through the streams of the jobs' Python, and so works wherever that runs.
"""

import contextlib
import itertools
import json
import os
import queue
import random
import re
import subprocess
import threading
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from hadoop_lab.check.orders import HEADER_BYTES, MB, Order, Run
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

PATIENCE_SECONDS = 600  # beyond a run's own time
_OWN_FOLDERS = r"(\d+(/input-\d+)?|run-\w+/tmp/run/(job|task-\w+/work))"  # left out of errors


class SandboxError(LabError):
    """No fault of a submission's, so it ends the grading."""


class Sandbox:
    def __init__(self, home: Home, empty_folder: Path, memory_mb: int, is_wanted: bool) -> None:
        """`memory_mb` is the most that one run may take."""
        words = ["-P", "-m", "hadoop_lab.check.node", "sandbox" if is_wanted else "open"]
        own = {name: text for name, text in os.environ.items() if not name.startswith("PYTHON")}
        self._server: Any = subprocess.Popen(
            [home.require_job_python(), *words],
            cwd=empty_folder,  # which a Python on another machine would be sent
            env=own | home.environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # so that Ctrl-C comes only here
        )
        self._numbers, self._turn = itertools.count(), threading.Lock()
        greeting: Future[Any] = Future()
        self._waiting = {-1: greeting}
        self._fault = ""
        threading.Thread(target=self._listen, daemon=True).start()
        try:
            facts = greeting.result()
        except BaseException:
            self.close()
            raise
        self.store: str = facts["store"]
        self._readable: list[str] = facts["readable"]
        self.width = max(1, min(len(facts["cores"]), facts["memory_mb"] // memory_mb))
        self._idle_cores: queue.SimpleQueue[int] = queue.SimpleQueue()
        for core in random.sample(facts["cores"], self.width):  # others may be checking here too
            self._idle_cores.put(core)

    def require_hidden(self, paths: Iterable[Path]) -> None:
        tops = [Path(top).resolve() for top in self._readable]
        if shown := [it for it in paths if any(map(it.resolve().is_relative_to, tops))]:
            raise LabError(f"{shown[0]} lies among programs that submissions may read. Move it")

    def put(self, files: Mapping[str, Path]) -> str:
        """Returns a new folder on the node, which has them under these names."""
        folder = f"{next(self._numbers)}"
        sizes = {name: path.stat().st_size for name, path in files.items()}
        listed = [(f"{folder}/{name}", size) for name, size in {".keep": 0, **sizes}.items()]
        self._ask({"files": listed}, [(files[name], size) for name, size in sizes.items()])
        return f"{self.store}/{folder}"

    def new_folder(self) -> str:
        return f"{self.store}/{next(self._numbers)}"

    def delete(self, folders: list[str]) -> None:
        self._ask({"delete": folders})

    def run(self, order: Order) -> Run:
        core = self._idle_cores.get()
        try:
            request = {"order": order._replace(core=core)._asdict()}
            run = Run(*self._ask(request, seconds=order.limits.seconds)["run"])
        finally:
            self._idle_cores.put(core)
        places = rf"(file:)?{re.escape(self.store)}/{_OWN_FOLDERS}/|-unpacked\b"
        return run._replace(error=re.sub(places, "", run.error))

    def close(self) -> None:
        """Ends every run. The threads that wait for one get a SandboxError."""
        self._fault = self._fault or "The grading was stopped"
        with self._turn, contextlib.suppress(OSError):
            self._server.stdin.close()
        self._server.wait()

    def _ask(
        self, request: dict[str, Any], files: Iterable[tuple[Path, int]] = (), seconds: float = 0
    ) -> Any:
        answer = self._waiting[number := next(self._numbers)] = Future()
        header = json.dumps(request | {"number": number}).encode()
        with self._turn:
            if self._fault:
                raise SandboxError(self._fault)
            try:
                self._server.stdin.write(len(header).to_bytes(HEADER_BYTES) + header)
                for path, size in files:
                    self._send(path, size)
                self._server.stdin.flush()
            except OSError as fault:
                self._fault = self._fault or f"Cannot send files to the sandbox: {fault}"
                raise SandboxError(self._fault) from None
        try:
            return answer.result(seconds + PATIENCE_SECONDS)
        except TimeoutError:
            raise SandboxError(
                "The sandbox does not answer. It may have run out of memory"
            ) from None

    def _send(self, path: Path, size: int) -> None:
        with path.open("rb") as file:
            while size:
                if not (block := file.read(min(MB, size))):
                    raise OSError(f"{path} changed meanwhile")
                size -= self._server.stdin.write(block)

    def _listen(self) -> None:
        try:
            for line in self._server.stdout:
                if "fault" in (answer := json.loads(line)):
                    self._fault = self._fault or answer["fault"]
                    break
                self._waiting.pop(answer.get("number", -1)).set_result(answer)
        finally:
            self._fault = self._fault or "The process that runs submissions ended. Try: hlab up"
            for waiting in list(self._waiting.values()):
                waiting.set_exception(SandboxError(self._fault))
            self._server.stdout.close()
