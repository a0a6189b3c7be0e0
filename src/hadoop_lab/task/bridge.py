"""The Python end of java/core/hlab/bridge. Python asks and Java answers, over two private pipes.

A frame is a list of byte strings in marshal's version 2 format, after its length. Its first
string is the verb.
"""

import contextlib
import fcntl
import marshal
import os
import sys
import threading
from array import array
from collections.abc import Iterator
from typing import NoReturn

from hadoop_lab.task.spec import MB, Counters, Outcome, Piece
from hadoop_lab.task.text import from_bytes, to_bytes

_SMALL_FILE = MB // 4


def _flatten(counters: Counters) -> list[bytes]:
    rows = ((group, name, str(value)) for (group, name), value in counters.items())
    return [to_bytes(field) for row in rows for field in row]


class JavaFramework:
    def __init__(self) -> None:
        # The pipes leave descriptors 0 and 1, so that nothing a job prints or reads touches them.
        self._down, self._up = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        for pipe in (self._down, self._up):
            with contextlib.suppress(OSError):  # a larger pipe is only faster
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, MB)
        self._sending = threading.Lock()
        self._place, self._places = 0, 1
        self._earlier: Counters = {}
        log, pieces, self.raw_split, *conf = self._ask(b"start", b"%d" % os.getpid())
        sink = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o640)
        os.dup2(sink, 1)
        os.dup2(sink, 2)
        words = list(map(from_bytes, conf))
        self.conf = dict(zip(words[::2], words[1::2], strict=True))
        self.pieces = [Piece(*fields) for fields in marshal.loads(pieces)] if pieces else []
        small = [it.path for it in self.pieces if 0 < it.length == it.file_size <= _SMALL_FILE]
        if len(set(small)) == len(small) > 1:
            # Opening a small file takes longer than mapping it, so Java opens the next ones early.
            self._tell(b"ahead", *map(to_bytes, small))

    def _tell(self, *frame: bytes) -> None:
        data = marshal.dumps(list(frame), 2)
        with self._sending:
            try:
                self._up.write(len(data).to_bytes(4, "little"))
                self._up.write(data)
                self._up.flush()
            except BrokenPipeError:
                os._exit(1)  # the JVM has gone, and with it anyone to tell

    def _ask(self, *frame: bytes) -> list[bytes]:
        self._tell(*frame)
        size = int.from_bytes(self._down.read(4), "little")
        data = self._down.read(size)
        if not size or len(data) < size:
            os._exit(1)
        answer: list[bytes] = marshal.loads(data)
        return answer

    def announce(self, piece: Piece) -> None:
        self._tell(b"piece", to_bytes(piece.name))

    def watch(self, pid: int) -> None:
        """Have Java judge the memory of the process that it has watched, and go on to this one."""
        self._ask(b"watch", b"%d" % pid)

    def narrow_to(self, piece: Piece, earlier: Counters) -> None:
        """Serve one of the task's pieces. Reports stay those of the whole task."""
        self._place, self._places = self.pieces.index(piece), len(self.pieces)
        self.pieces, self._earlier = [piece], earlier

    def read(self, path: str, offset: int, size: int) -> bytes:
        return self._ask(b"read", to_bytes(path), b"%d" % offset, b"%d" % size)[0]

    def batches(self) -> Iterator[list[bytes]]:
        while batch := self._ask(b"next"):
            yield batch

    def shuffle(self, records: list[bytes], partitions: list[int] | None) -> None:
        self._tell(b"records", array("i", partitions or ()).tobytes(), *records)

    def write_block(self, part: str, block: bytes) -> None:
        self._tell(b"records", b"", part.encode(), block)

    def write_records(self, records: list[bytes]) -> None:
        self.shuffle(records, None)

    def report(self, progress: float, status: str, counters: Counters) -> None:
        progress = (self._place + progress) / self._places
        totals = {name: amount + self._earlier.get(name, 0) for name, amount in counters.items()}
        self._tell(b"report", b"%f" % progress, to_bytes(status), *_flatten(totals))

    def finish(self, outcome: Outcome) -> None:
        self._ask(b"done", to_bytes("\n".join(outcome.notes)), *_flatten(outcome.counters))

    def fail(self, explanation: str) -> NoReturn:
        sys.stdout.flush()
        text = explanation.encode(errors="backslashreplace")
        os.write(2, text + b"\n")
        self._tell(b"failed", text)
        os._exit(1)
