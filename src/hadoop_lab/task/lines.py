"""The lines of a piece of a text file, with their byte offsets, as Hadoop splits them."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

from hadoop_lab.task import file_formats
from hadoop_lab.task.spec import DELIMITER, ENCODING, MB, RECORD_LIMIT, Framework, JobError, Piece

# Hadoop's own formats that would take any file for text.
LINE_FORMATS = tuple(
    f"org.apache.hadoop.mapreduce.lib.input.{name}InputFormat"
    for name in ("Text", "KeyValueText", "NLine")
)
_CHUNK = MB // 2


def needs_recoding(conf: Mapping[str, str]) -> bool:
    """Whether the ends of records can be found only after the text has become UTF-8."""
    encoding = conf.get(ENCODING, "utf-8")
    if DELIMITER in conf:
        return not codecs.lookup(encoding).name.startswith("utf-8")
    return "\n".encode(encoding) not in (b"\n", codecs.BOM_UTF8 + b"\n")


def is_splittable(name: str, conf: Mapping[str, str]) -> bool:
    """Whether a reader can start in the middle of the file and find the next record."""
    return not (file_formats.is_compressed(name) or DELIMITER in conf or needs_recoding(conf))


class Lines:
    def __init__(
        self, framework: Framework, piece: Piece, conf: Mapping[str, str], raw: bool
    ) -> None:
        self.framework, self.piece, self.raw = framework, piece, raw or piece.is_pickled
        self.encoding = "utf-8" if piece.is_pickled else conf.get(ENCODING, "utf-8")
        self.recodes = not piece.is_pickled and needs_recoding(conf)
        self.delimiter = b"" if piece.is_pickled else conf.get(DELIMITER, "").encode()
        self.position = piece.offset  # in the file as it is stored

    def batches(self, from_the_top: bool = False) -> Iterator[tuple[Iterable[int], list[Any]]]:
        """Offsets and lines. A piece has the lines that start after its first byte and no later
        than its end; `from_the_top` gives the whole file's."""
        piece = self.piece
        if from_the_top:
            offset, end = 0, piece.file_size
        else:
            offset = self._next_line(piece.offset) if piece.offset else 0
            end = self._next_line(piece.offset + piece.length)
        for block in self._whole_lines(self._text(offset, end)):
            skipped = 3 if offset == 0 and block.startswith(codecs.BOM_UTF8) else 0
            if self.delimiter:
                stored = block.removesuffix(self.delimiter).split(self.delimiter)
                sizes: Iterable[int] = [len(line) + len(self.delimiter) for line in stored]
            else:
                sizes = map(len, block.splitlines(keepends=True))
            yield accumulate(sizes, initial=offset), self._split(block[skipped:])
            offset += len(block)

    def check_start(self) -> None:
        """Refuse a file that is not text."""
        next(self._text(0, self.piece.file_size), None)

    def _text(self, offset: int, end: int) -> Iterator[bytes]:
        chunks = self._stored(offset, end)
        if not self.piece.is_pickled:
            chunks = file_formats.decompressed(self.piece.name, chunks)
        if self.recodes:
            chunks = self._as_utf8(chunks)
        if offset == 0 and not self.raw:
            chunks = file_formats.only_text(chunks, self.delimiter)
        return chunks

    def _split(self, block: bytes) -> list[Any]:
        if not block:
            return []
        if self.delimiter:
            records = block.removesuffix(self.delimiter).split(self.delimiter)
            return records if self.raw else list(map(self._decode, records))
        if self.raw:
            return block.splitlines()
        # str.splitlines would also break at form feeds and the like, which Hadoop does not.
        text = self._decode(block)
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return text.removesuffix("\n").split("\n")

    def _decode(self, data: bytes) -> str:
        if self.recodes or self.encoding == "utf-8":
            return data.decode("utf-8", "surrogateescape")
        with self._stated_encoding():
            return data.decode(self.encoding, "surrogateescape")

    def _as_utf8(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        with self._stated_encoding():
            yield from (text.encode() for text in codecs.iterdecode(chunks, self.encoding))

    @contextmanager
    def _stated_encoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError as fault:
            raise JobError(f"it is not {self.encoding} text ({fault}). Check {ENCODING}.") from None

    def _next_line(self, offset: int) -> int:
        """Where the line after the one that holds this byte starts."""
        start = offset
        while offset < self.piece.file_size:
            window = self._read(offset, min(8193, self.piece.file_size - offset))
            if not window:
                break
            if (found := re.search(rb"\r\n|\r|\n", window)) and found.start() < 8192:
                return offset + found.end()
            offset += 8192
            self._check_length(offset - start)
        return self.piece.file_size

    def _stored(self, offset: int, end: int) -> Iterator[bytes]:
        while offset < end:
            chunk = self._read(offset, min(_CHUNK, end - offset))
            if not chunk:
                raise JobError("the file became shorter while the job ran.")
            self.position = offset = offset + len(chunk)
            yield chunk

    def _read(self, offset: int, size: int) -> bytes:
        return self.framework.read(self.piece.path, self.piece.start + offset, size)

    def _whole_lines(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        rest = b""
        for chunk in filter(None, chunks):
            block = rest + chunk
            if self.delimiter:
                cut = len(block) - len(block.split(self.delimiter)[-1])
            else:  # a CR at the very end may be half of a CRLF
                cut = max(block.rfind(b"\n"), block.rfind(b"\r", 0, -1)) + 1
            rest = block[cut:]
            self._check_length(len(rest))
            if cut:
                yield block[:cut]
        if rest:
            yield rest

    def _check_length(self, length: int) -> None:
        if length > RECORD_LIMIT * (2 if self.piece.is_pickled else 1):
            raise JobError(f"it has a line longer than the limit of {RECORD_LIMIT // MB} MB.")


class TextFile:
    """What a step's `records` function reads: (offset, line) from the top of the file.

    Starting at the top is the only sure way to know where a record that spans lines begins. The
    task keeps the records that start in its own piece, and stops reading after them.
    """

    def __init__(self, lines: Lines, context: Any) -> None:
        self._lines, self.context = lines, context
        piece = lines.piece
        self.name = piece.name
        self.start, end = piece.offset, piece.offset + piece.length
        self.end = end if end < piece.file_size else float("inf")

    def __iter__(self) -> Iterator[tuple[int, str]]:
        for offsets, lines in self._lines.batches(from_the_top=True):
            yield from zip(offsets, lines, strict=False)

    def owns(self, offset: int) -> bool:
        """Whether this task is the one to count or report a record that starts here."""
        return self.start <= offset < self.end

    def mapper_batches(
        self, records: Callable[["TextFile"], Iterator[tuple[int, Any]]]
    ) -> Iterator[tuple[Iterable[int], list[Any]]]:
        """The offsets and records that a step's `records` makes of this task's piece."""
        for offset, record in records(self):
            if offset >= self.end:
                break
            if offset >= self.start:
                yield (offset,), [record]
