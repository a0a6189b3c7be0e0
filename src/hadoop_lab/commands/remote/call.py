"""One command on the client node, with this process's streams, signals and exit status."""

import contextlib
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Protocol

from hadoop_lab import output
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands.remote import messages, mirror
from hadoop_lab.commands.remote.messages import Write
from hadoop_lab.errors import LabError

ON_NODE = ("python", "-Im", "hadoop_lab.commands.remote.on_node")
SIGNALS = [it for it in signal.Signals if it.name in ("SIGINT", "SIGTERM", "SIGHUP")]
PASSED = re.compile(r"(HADOOP|YARN|HDFS|MAPRED)_\w*(OPTS|USER\w*|LOGGER|HEAPSIZE\w*)|HLAB_RESIDENT")
PATH_LISTS = ("HADOOP_CLASSPATH", "YARN_USER_CLASSPATH")
CUT_SHORT = "The command was cut short on the cluster's client"
NEWS_SECONDS = 1
SIGNAL_SECONDS = 1  # for its turn, behind files or input that the command does not read


class Client(Protocol):
    """What a form offers if its client node is not the user's machine."""

    home: Home
    node_home: str

    def prepare(self, command: Sequence[str], needs_cluster: bool) -> None:
        """It may start the command, which does nothing until it is fed."""

    def execute(self, feed: Callable[[Write], object], stdout: Write, stderr: Write) -> int: ...

    def execute_beside(
        self, command: Sequence[str], feed: Callable[[Write], object], stdout: Write
    ) -> int:
        """Another command, while that one runs."""


class Call:
    def __init__(self, client: Client, copies: mirror.Mirror | None = None) -> None:
        self.client, self.mirror = client, copies or mirror.Mirror()
        self.variables = {name: text for name, text in os.environ.items() if PASSED.fullmatch(name)}
        self.home_folder = ""  # HOME on the node, if not a copy of the user's
        self._write: Write | None = None  # once the command has been sent
        self._turn, self._is_over = threading.Lock(), threading.Event()
        self._faults: list[BaseException] = []
        for name in filter(os.environ.get, PATH_LISTS):
            self.variables[name] = self.path_list(os.environ[name])
        if conf := os.environ.get("HADOOP_CONF_DIR"):
            self.variables["HADOOP_CONF_DIR"] = self.send(conf)

    def kits(self, word: str) -> str | None:
        """A path in HLAB_HOME's own folders, as the node has it."""
        root = str(self.client.home.root)
        if re.search(rf"{re.escape(root)}[/\\](hadoop|runtime|python|add-ons)(?![\w.-])", word):
            return word.replace(root, self.client.node_home).replace(os.sep, "/")
        return None

    def send(self, word: str) -> str:
        """Have a file or folder copied if it exists, and give its name on the node."""
        if not (on_node := self.kits(word)):
            self.mirror.add(mirror.absolute(word))
        return on_node or self.mirror.word(word)

    def path_list(self, text: str) -> str:
        def sent(entry: str) -> str:
            if entry.startswith(self.client.node_home) or not entry:  # from hadoop classpath
                return entry
            if not (on_node := self.kits(entry)):
                self.mirror.add_nearby(path := mirror.absolute(entry.removesuffix("*") or "."))
                self.mirror.add(path, depth=0)
            return on_node or self.mirror.word(entry)

        return ":".join(map(sent, text.split(os.pathsep)))

    def run(
        self,
        command: Sequence[str],
        *,
        needs_cluster: bool = False,
        has_input: bool = False,
        is_data: bool = False,
    ) -> int:
        """`is_data` leaves the links in standard output as they are."""
        self.client.prepare(ON_NODE, needs_cluster)
        os.umask(mask := os.umask(0o077))
        request: dict[str, object] = {"command": list(command), "umask": mask, "folder": None}
        if self.mirror.sent:
            for folder in (Path.cwd(), mirror.absolute(os.path.expanduser("~"))):
                self.mirror.add(folder, mirror.OUTLINED, depth=0)
            request["folder"] = self.mirror.place(Path.cwd())
            self.variables["HOME"] = self.home_folder or self.mirror.place(folder)
        request |= {"variables": self.variables, "writable": list(self.mirror.writable)}
        request["is_live"] = self.mirror.is_live
        for number in SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN or number == signal.SIGINT:
                signal.signal(number, self._pass_on)
        if sys.platform != "win32":  # in the background, reading the terminal must not stop it
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)
        reading, writing = os.pipe()
        executing = threading.Thread(
            target=self._execute, args=(request, has_input, writing), daemon=True
        )
        executing.start()
        status = None
        with open(reading, "rb") as answers, contextlib.suppress(EOFError):
            status = self._follow(answers, is_data)
        self._is_over.set()
        if status is None:
            executing.join()
            raise self._faults[0] if self._faults else LabError(CUT_SHORT)
        self.mirror.finish()
        closed = [path for path, it in self.mirror.sent.items() if it.extent == mirror.CLOSED]
        if status and closed:
            output.progress(
                f"The command could not open {closed[0]}{' and others' * bool(closed[1:])}: only "
                f"{mirror.MOST_MB} MB and {mirror.MOST_ENTRIES} files of a folder are copied to "
                "the cluster's client. If it needs one, name it as an argument"
            )
        return status

    def _execute(self, request: object, has_input: bool, answers: int) -> None:
        def feed(write: Write) -> None:
            write(f"{self.mirror.root}\n".encode())
            try:
                self.mirror.send(write)
            except LabError as fault:
                self._faults.append(fault)
                return
            messages.send(write, messages.RUN, b"", request)
            self._write = write
            if self.mirror.is_live:
                threading.Thread(target=self._send_news, daemon=True).start()
            with contextlib.suppress(OSError):
                while has_input and (content := os.read(0, messages.CHUNK)):
                    self._tell(messages.INPUT, content)
            self._tell(messages.INPUT)
            self._is_over.wait()  # the node takes the end of this for the caller's death

        def answer(content: bytes) -> None:
            pipe.write(content)
            pipe.flush()

        said = bytearray()
        with open(answers, "wb") as pipe:
            try:
                if status := self.client.execute(feed, answer, said.extend):
                    cause = said[-2000:].decode(errors="replace").strip() or f"Its status: {status}"
                    raise LabError(f"{CUT_SHORT}. {cause}")
            except Exception as fault:
                self._faults.append(fault)

    def _send_news(self) -> None:
        with contextlib.suppress(OSError):  # the command has ended
            while not self._is_over.wait(NEWS_SECONDS):
                news = self.mirror.news()
                with self._turn:
                    if news and (write := self._write):
                        write(news)

    def _follow(self, answers: IO[bytes], is_data: bool) -> int | None:
        """The exit status, once all that the command has changed is here."""
        root, status = self.mirror.root.encode() * bool(self.mirror.sent), 1
        printers = {
            messages.STDOUT: _Printer(sys.stdout, root, has_links=not is_data),
            messages.STDERR: _Printer(sys.stderr, root, has_links=True),
        }
        for message in messages.received(answers):
            if message.kind in printers:
                is_open = printers[message.kind].print(answers.read(message.size))
                if not is_open and message.kind == messages.STDOUT:
                    self._tell(messages.OUTPUT_CLOSED, patience=SIGNAL_SECONDS)
            elif message.kind == messages.STATUS:
                (status,), self._write = message.details, None
                for printer in printers.values():
                    printer.print(b"")
            elif message.kind == messages.DONE:
                return int(status)
            elif message.kind == messages.END_OF_CHANGES:
                self.mirror.finish()
            else:
                self.mirror.receive(message, answers)
        return None

    def _tell(self, kind: str, content: bytes = b"", *details: int, patience: float = -1) -> bool:
        if not (write := self._write) or not self._turn.acquire(timeout=patience):
            return False
        try:
            with contextlib.suppress(OSError):  # the command has ended
                messages.send(write, kind, content, *details)
        finally:
            self._turn.release()
        return True

    def _pass_on(self, number: int, _: object) -> None:
        if not self._tell(messages.SIGNAL, b"", number, patience=SIGNAL_SECONDS):
            sys.exit(128 + number)


class _Printer:
    """Names the user's own paths, and links that work from this machine."""

    def __init__(self, stream: IO[str], root: bytes, has_links: bool) -> None:
        self.descriptor, self.root, self.has_links = stream.fileno(), root, has_links
        self.held = b""  # what may be the start of the mirror's folder

    def print(self, content: bytes) -> bool:
        """Nothing prints what was held back. Tells whether anyone still reads."""
        text = (self.held + content).replace(self.root, b"") if self.root else content
        sizes = range(len(self.root) if content else 0)
        cut = len(text) - max((n for n in sizes if text.endswith(self.root[:n])), default=0)
        text, self.held = text[:cut], text[cut:]
        if self.has_links:
            text = re.sub(rb"http://(master2?|worker\d+):", b"http://localhost:", text)
        left = memoryview(text)
        try:
            while left:
                left = left[os.write(self.descriptor, left) :]
        except BrokenPipeError:
            return False
        return True
