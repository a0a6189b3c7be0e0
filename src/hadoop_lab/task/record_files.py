"""Files that hold typed records rather than lines, such as Parquet: what a task does with them."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, BinaryIO, Protocol

from hadoop_lab.task.spec import MB, Framework, JobError, Piece

_MOST_AT_ONCE = MB  # in one message to or from the JVM, whose heap is small


class InputFile(io.RawIOBase):
    """The whole file of a task's piece, for a library to read."""

    def __init__(self, framework: Framework, piece: Piece) -> None:
        self.framework, self.piece = framework, piece
        self.position = 0
        self.progress = 0.0  # through the piece

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.position = offset + (0, self.position, self.piece.file_size)[whence]
        return self.position

    def readinto(self, buffer: Any) -> int:
        piece, view = self.piece, memoryview(buffer).cast("B")
        wanted = max(0, min(len(view), piece.file_size - self.position))
        for start in range(0, wanted, _MOST_AT_ONCE):
            size = min(_MOST_AT_ONCE, wanted - start)
            data = self.framework.read(piece.path, piece.start + self.position, size)
            if len(data) < size:
                raise JobError("the file became shorter while the job ran.")
            view[start : start + size] = data
            self.position += size
        return wanted


class OutputFile(io.RawIOBase):
    """A part file, for a library to write."""

    def __init__(self, append: Callable[[bytes], None]) -> None:
        self.append = append

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.append(block := bytes(data[:_MOST_AT_ONCE]))
        return len(block)


class RecordWriter(Protocol):
    def emit(self, key: Any, value: Any) -> None: ...

    def close(self) -> None: ...


class RecordFormat:
    """A step's `records`, or the format of the job's output."""

    ending: str
    package: str | None = None  # that the jobs' Python gets when it is first needed
    place: str  # of a record in its file, with {} for its key

    def read(self, file: InputFile) -> Iterator[tuple[Iterable[int], list[Any]]]:
        """The keys and records of the file's piece, in batches."""
        raise NotImplementedError

    def check_writable(self) -> None:
        """Refuse, before the step runs, what `writer` could not use."""
        raise NotImplementedError

    def writer(self, file: BinaryIO, conf: Mapping[str, str]) -> RecordWriter:
        raise NotImplementedError
