"""One command in the client container, with copies of the files that it needs from this machine.

The copies lie under one folder as they do under / here, so relative paths need no change.
"""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tarfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

PASSED_VARIABLES = ("HADOOP_USER_NAME", "HADOOP_CLIENT_OPTS", "HADOOP_ROOT_LOGGER", "HLAB_RESIDENT")
# docker exec passes no signal on, so the command leaves its pid for a second one to find.
START = 'umask "$1"; echo $$ > "$0.pid"; shift; exec "$@"'
NOT_RUNNING = "The cluster's containers are not running. Start them: hlab up"
_ENGINE_FAULT = re.compile(
    rb"^(Error response from daemon|Error: No such container|Cannot connect)"
)


class Call:
    def __init__(self, home: Home) -> None:
        self.container = f"{home.docker}-client"
        self.root = f"/tmp/call-{os.urandom(6).hex()}"
        self._sent: dict[Path, bool] = {}  # whether with its content
        self._folders: list[str] = []

    def __enter__(self) -> "Call":
        return self

    def __exit__(self, *_: object) -> None:
        if self._sent or self._folders:
            self._quietly("rm", "-rf", self.root, f"{self.root}.pid")

    def place(self, word: str) -> str:
        """What a path of this machine, plain or after file:, is called in the container."""
        return re.sub(r"^(file:(//(localhost)?)?|)(?=/)", rf"\g<0>{self.root}", word)

    def send(self, word: str, *, content: bool = True) -> str:
        """Have the file or folder copied, if it exists; without `content`, only its name."""
        path = Path(os.path.abspath(re.sub(r"^file:(//(localhost)?(?=/))?", "", word)))
        if path.exists():
            if not (path.is_file() or path.is_dir()):
                raise LabError(
                    f"{word} is not a regular file. Save it to one, or pipe it to -put -"
                )
            self._sent[path] = content or self._sent.get(path, False)
        return self.place(word)

    def new_folder(self, name: str) -> str:
        self._folders.append(f"{self.root}/{name}")
        return self._folders[-1]

    def fetch(self, inside: str, target: Path) -> None:
        copy = ["docker", "cp", f"{self.container}:{inside}", str(target)]
        ended = subprocess.run(copy, capture_output=True, encoding="utf-8")
        if ended.returncode:
            raise LabError(f"Could not copy the result to this machine: {ended.stderr.strip()}")

    def run(self, command: Sequence[str], *, has_input: bool = False, is_data: bool = False) -> int:
        """`is_data` leaves standard output as it is; otherwise its links lead to the gateway."""
        options = [f"--env={name}" for name in PASSED_VARIABLES if name in os.environ]
        if self._sent or self._folders:
            self._copy_in()
            options += ["--workdir", self.place(os.getcwd())]
            options += ["--env", f"HOME={self.place(os.path.expanduser('~'))}"]
        os.umask(mask := os.umask(0o077))
        start = ["sh", "-c", START, self.root, f"{mask:o}", *command]
        with subprocess.Popen(
            ["docker", "exec", *["--interactive"] * has_input, *options, self.container, *start],
            stdin=None if has_input else subprocess.DEVNULL,
            stdout=None if is_data else subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(number, self._pass_on)
            relay = threading.Thread(target=self._relay, args=(process.stdout, sys.stdout.buffer))
            relay.start()
            is_reachable = self._relay(process.stderr, sys.stderr.buffer)
            relay.join()
        if not is_reachable:
            raise LabError(NOT_RUNNING)
        return process.returncode

    def _pass_on(self, number: int, _: object) -> None:
        name = "INT" if number == signal.SIGINT else "TERM"
        self._quietly("sh", "-c", f'kill -{name} "$(cat "$0.pid")"', self.root)

    def _quietly(self, *command: str) -> None:
        subprocess.run(["docker", "exec", self.container, *command], capture_output=True)

    def _relay(self, source: IO[bytes] | None, sink: IO[bytes]) -> bool:
        while source and (text := os.read(source.fileno(), 1 << 16)):
            if sink is sys.stderr.buffer and _ENGINE_FAULT.match(text):
                return False
            text = re.sub(rb"http://(master|worker\d+):", b"http://localhost:", text)
            with contextlib.suppress(BrokenPipeError):
                sink.write(text.replace(self.root.encode(), b""))
                sink.flush()
        return True

    def _copy_in(self) -> None:
        unpack = ["tar", "--extract", "--no-same-owner", "--directory", "/", "--warning=none"]
        with subprocess.Popen(
            ["docker", "exec", "--interactive", self.container, *unpack],
            stdin=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
        ) as process:
            try:
                with contextlib.suppress(BrokenPipeError):
                    self._pack(process.stdin)
            except OSError as fault:
                raise LabError(f"Cannot read {fault.filename}: {fault.strerror}") from None
            finally:
                said = process.communicate()[1]
        if process.returncode:
            cause = f"Could not copy files into the client container: {os.fsdecode(said).strip()}"
            raise LabError(NOT_RUNNING if _ENGINE_FAULT.match(said) else cause)

    def _pack(self, stream: IO[bytes] | None) -> None:
        def writable(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
            entry.mode |= 0o700 if entry.isdir() else 0o600
            return entry if entry.isdir() or entry.isfile() else None

        with tarfile.open(fileobj=stream, mode="w|", bufsize=1 << 20, dereference=True) as archive:
            empty = dict.fromkeys([self.place(os.getcwd()), *self._folders], True)
            empty |= {
                self.place(str(p)): p.is_dir() for p, whole in self._sent.items() if not whole
            }
            for name, is_folder in empty.items():
                entry = tarfile.TarInfo(name.lstrip("/"))
                entry.type = tarfile.DIRTYPE if is_folder else tarfile.REGTYPE
                archive.addfile(writable(entry) or entry)
            for path in (path for path, whole in self._sent.items() if whole):
                archive.add(path, self.place(str(path)), filter=writable)
