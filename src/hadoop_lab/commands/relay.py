"""The launcher's end of a call to the resident JVM; hlab.client.Line is the other.

This process keeps its own streams and relays them, so pipes, terminals and job control work as they
do for any command. However it ends, its FIFOs close, and the resident cancels the call.
"""

import contextlib
import errno
import os
import select
import signal
import struct

from hadoop_lab.errors import LabError

REQUESTS = "requests"
HEADER = struct.Struct(">cI")
STDIN, STDOUT, STDERR = b"0", b"1", b"2"
REQUEST, DECLINED, EXIT, STDIN_FAILED, STDOUT_FAILED = b"Q", b"D", b"X", b"F", b"B"
CHUNK = 1 << 17
HELLO_SECONDS = 2


def call(folder: str, request: list[str]) -> int | None:
    """The command's exit status, or None if the resident has not started it."""
    with contextlib.ExitStack() as held:
        try:
            line = _connect(folder, held)
            if line is None:
                return None
            line.send(REQUEST, b"\0".join(map(os.fsencode, request)))
        except OSError:
            return None
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda caught, _: os._exit(128 + caught))  # as a JVM does
        return line.relay()


def _connect(folder: str, held: contextlib.ExitStack) -> "_Line | None":
    def opened(name: str, mode: int) -> int:
        descriptor = os.open(f"{folder}/{name}", mode | os.O_NONBLOCK)
        held.callback(os.close, descriptor)
        return descriptor

    for standard in range(3):
        os.fstat(standard)  # were one closed, a FIFO would take its number
    requests = opened(REQUESTS, os.O_WRONLY)  # fails at once unless the resident is reading
    name = os.urandom(8).hex()
    try:
        for end in ("up", "down"):
            os.mkfifo(f"{folder}/{name}.{end}", 0o600)
        placeholder = os.open(f"{folder}/{name}.up", os.O_RDONLY | os.O_NONBLOCK)
        up, down = opened(f"{name}.up", os.O_WRONLY), opened(f"{name}.down", os.O_RDONLY)
        os.close(placeholder)
        os.write(requests, f"{name}\n".encode())
        if not select.select([down], [], [], HELLO_SECONDS)[0]:
            return None
    finally:
        for end in ("up", "down"):
            with contextlib.suppress(FileNotFoundError):
                os.unlink(f"{folder}/{name}.{end}")
    os.set_blocking(up, True)
    os.set_blocking(down, True)
    return _Line(up, down)


class _Line:
    def __init__(self, up: int, down: int) -> None:
        self.up, self.down = up, down
        self.stdout_fault: OSError | None = None

    def send(self, kind: bytes, content: bytes = b"") -> None:
        _write(self.up, HEADER.pack(kind, len(content)) + content)

    def relay(self) -> int | None:
        received = bytearray()
        watched = [self.down]
        while True:
            ready = select.select(watched, [], [])[0]
            if 0 in ready:
                watched.remove(0)
                self._pass_stdin()
            if self.down not in ready:
                continue
            if not (more := os.read(self.down, CHUNK)):
                raise LabError(
                    "The resident client ended during this command, which may be half done. "
                    "A job that `hadoop jar` had submitted goes on: yarn application -list. "
                    "Check its result, then run it again"
                )
            received += more
            for kind, content in _take_frames(received):
                if kind == STDOUT:
                    self._pass_stdout(content)
                elif kind == STDERR:
                    with contextlib.suppress(OSError):
                        _write(2, content)
                elif kind == STDIN:
                    watched.append(0)
                elif kind == DECLINED:
                    return None
                elif kind == EXIT:
                    return self._status(content[0])

    def _pass_stdin(self) -> None:
        try:
            frame = STDIN, os.read(0, CHUNK)
        except OSError as fault:
            frame = STDIN_FAILED, str(fault.strerror).encode()
        with contextlib.suppress(BrokenPipeError):  # the command has finished
            self.send(*frame)

    def _pass_stdout(self, content: bytearray) -> None:
        if self.stdout_fault:
            return
        try:
            _write(1, content)
        except OSError as fault:
            self.stdout_fault = fault
            with contextlib.suppress(BrokenPipeError):
                self.send(STDOUT_FAILED)

    def _status(self, status: int) -> int:
        """A short command may finish before it hears that its output was lost."""
        if not status and self.stdout_fault and self.stdout_fault.errno != errno.EPIPE:
            raise LabError(f"Unable to write to output stream: {self.stdout_fault.strerror}")
        return status


def _take_frames(received: bytearray) -> list[tuple[bytes, bytearray]]:
    """Remove the whole frames from the front, joining neighbours that go to standard output."""
    frames: list[tuple[bytes, bytearray]] = []
    while len(received) >= HEADER.size:
        kind, length = HEADER.unpack_from(received)
        if len(received) < (end := HEADER.size + length):
            break
        if frames and kind == frames[-1][0] == STDOUT:
            frames[-1][1].extend(received[HEADER.size : end])
        else:
            frames.append((kind, received[HEADER.size : end]))
        del received[:end]
    return frames


def _write(descriptor: int, content: bytes | bytearray) -> None:
    left = memoryview(content)
    while left:
        try:
            left = left[os.write(descriptor, left) :]
        except BlockingIOError:
            select.select([], [descriptor], [])
