"""What the two ends of a call tell each other: a line of JSON, and then that many bytes."""

import json
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple

Write = Callable[[bytes], object]

# To the node, after a line that names the folder for the copies. An empty INPUT is its end.
RUN, INPUT, SIGNAL, OUTPUT_CLOSED = "run", "input", "signal", "output closed"
# From it. DONE saves the wait for an engine to see that the node's end has exited.
STDOUT, STDERR, STATUS, DONE = "stdout", "stderr", "status", "done"
END_OF_CHANGES = "end of changes"  # of one batch, while a live call goes on
# Either way. An outline is a file with its size and time, but not its content.
FOLDER, FILE, OUTLINE, GONE = "folder", "file", "outline", "gone"
CHUNK = 1 << 18


class Message(NamedTuple):
    kind: str
    size: int
    details: list[Any]


def send(write: Write, kind: str, content: bytes = b"", *details: object) -> None:
    write(f"{json.dumps([kind, len(content), details])}\n".encode() + content)


def send_file(write: Write, file: IO[bytes], size: int, *details: object) -> None:
    write(f"{json.dumps([FILE, size, details])}\n".encode())
    copy(file, write, size)


def received(stream: IO[bytes]) -> Iterator[Message]:
    """Read each one's content before asking for the next."""
    return (Message(*json.loads(line)) for line in stream)


def copy(source: IO[bytes], write: Write, size: int) -> None:
    while size:
        if not (content := source.read(min(size, CHUNK))):
            raise EOFError
        write(content)
        size -= len(content)
