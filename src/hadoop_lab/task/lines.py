"""The lines of a piece of a text file, with their byte offsets, as Hadoop splits them."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate, chain, starmap
from typing import Any

from hadoop_lab.task import compression, file_formats
from hadoop_lab.task.spec import DELIMITER, ENCODING, MB, RECORD_LIMIT, Framework, JobError, Piece

# Hadoop's own formats that would take any file for text.
LINE_FORMATS = tuple(
    f"org.apache.hadoop.mapreduce.lib.input.{name}InputFormat"
    for name in ("Text", "KeyValueText", "NLine")
)
_CHUNK = MB // 2
_FIRST_CHUNK = MB // 16  # where only a few lines may be wanted

Batches = Iterator[tuple[Iterable[int], list[Any]]]  # offsets, and what starts at each


def needs_recoding(conf: Mapping[str, str]) -> bool:
    """Whether the ends of records can be found only after the text has become UTF-8."""
    encoding = conf.get(ENCODING, "utf-8")
    if DELIMITER in conf:
        return not codecs.lookup(encoding).name.startswith("utf-8")
    return "\n".encode(encoding) not in (b"\n", codecs.BOM_UTF8 + b"\n")


def is_splittable(name: str, conf: Mapping[str, str]) -> bool:
    """Whether a reader can start in the middle of the file and find the next record."""
    delimiter = conf.get(DELIMITER, "").encode()
    # In "a|||b", only the start of the file shows which two bars are the delimiter "||".
    overlaps = any(delimiter.endswith(delimiter[:size]) for size in range(1, len(delimiter)))
    is_one_stream = compression.is_compressed(name) and not compression.has_blocks(name)
    return not (is_one_stream or overlaps or needs_recoding(conf))


class Lines:
    def __init__(
        self, framework: Framework, piece: Piece, conf: Mapping[str, str], raw: bool
    ) -> None:
        self.framework, self.piece, self.raw = framework, piece, raw or piece.is_pickled
        self.encoding = "utf-8" if piece.is_pickled else conf.get(ENCODING, "utf-8")
        self.recodes = not piece.is_pickled and needs_recoding(conf)
        self.delimiter = b"" if piece.is_pickled else conf.get(DELIMITER, "").encode()
        self.position = piece.offset  # in the file as it is stored
        self._line_end = re.compile(re.escape(self.delimiter) or rb"\r\n|\r|\n")
        self._head = b""

    def batches(self) -> Batches:
        """The lines that follow a line end that starts in the piece, or the top of the file."""
        piece = self.piece
        offset, end = piece.offset, piece.offset + piece.length
        if compression.has_blocks(piece.name) and piece.length < piece.file_size:
            return self._bzip2_batches(offset, end)
        offset, end = offset and self.next_line(offset), self.next_line(end)
        return self._batches(self._text(self._stored(offset, end, _CHUNK), offset), offset)

    def batches_from(self, offset: int) -> Batches:
        """The file's lines from one that starts here, with little read ahead of the piece's end."""
        end = max(offset, self.piece.offset + self.piece.length)
        chunks = chain(self._stored(offset, end), self._stored(end, self.piece.file_size))
        return self._batches(self._text(chunks, offset), offset)

    def next_line(self, offset: int) -> int:
        """Where the line starts that follows the first line end at or after this byte."""
        chunks = self._stored(offset, self.piece.file_size, _FIRST_CHUNK // 8)
        return offset + len(self._first_line(chunks))

    def check_start(self) -> None:
        """Refuse a file that is not text."""
        next(self._text(self._stored(0, self.piece.file_size), 0), None)

    def _batches(self, text: Iterator[bytes], offset: int) -> Batches:
        for block in self._whole_lines(text):
            skipped = 3 if offset == 0 and block.startswith(codecs.BOM_UTF8) else 0
            if self.delimiter:
                stored = block.removesuffix(self.delimiter).split(self.delimiter)
                sizes: Iterable[int] = [len(line) + len(self.delimiter) for line in stored]
            else:
                sizes = map(len, block.splitlines(keepends=True))
            yield accumulate(sizes, initial=offset), self._split(block[skipped:])
            offset += len(block)

    def _bzip2_batches(self, offset: int, end: int) -> Batches:
        """As in Hadoop, offsets start at the split's own and go on by the bytes of the text."""
        from hadoop_lab.task import bzip2

        start, end = bzip2.first_byte(offset), bzip2.first_byte(end)
        blocks = bzip2.blocks(self._stored(start, self.piece.file_size), start)

        def unpacked(streams: Iterable[bytes]) -> Iterator[bytes]:
            return compression.decompressed(self.piece.name, iter(streams))

        def own_text() -> Iterator[bytes]:
            for place, stream in blocks:
                if place >= end:
                    yield self._first_line(unpacked(chain([stream], (it for _, it in blocks))))
                    return
                yield from unpacked([stream])

        if not offset:
            return self._batches(self._checked(own_text()), 0)
        text = self._whole_lines(own_text())
        first = next(text, b"")
        skipped = len(self._first_line(iter([first])))
        return self._batches(chain([first[skipped:]], text), offset + skipped)

    def _text(self, chunks: Iterator[bytes], offset: int) -> Iterator[bytes]:
        if not self.piece.is_pickled:
            chunks = compression.decompressed(self.piece.name, chunks)
        if self.recodes:
            chunks = self._as_utf8(chunks)
        return chunks if offset else self._checked(chunks)

    def _checked(self, text: Iterator[bytes]) -> Iterator[bytes]:
        return text if self.raw else file_formats.only_text(text, self.delimiter)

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

    def _first_line(self, chunks: Iterator[bytes]) -> bytes:
        """With its end."""
        block = next(self._whole_lines(chunks), b"")
        return block[: found.end()] if (found := self._line_end.search(block)) else block

    def _stored(self, offset: int, end: int, size: int = _FIRST_CHUNK) -> Iterator[bytes]:
        while offset < end:
            size = min(size, _CHUNK, end - offset)
            if not (chunk := self._read(offset, size)):
                raise JobError("the file became shorter while the job ran.")
            self.position = offset = offset + len(chunk)
            size *= 2
            yield chunk

    def _read(self, offset: int, size: int) -> bytes:
        if offset + size <= len(self._head):  # a table's reader looks at the top several times
            return self._head[offset : offset + size]
        data = self.framework.read(self.piece.path, self.piece.start + offset, size)
        self._head = self._head if offset else data
        return data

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


class Records:
    """Offsets and records, which a task can also take a batch at a time."""

    def __init__(self, batches: Iterator[tuple[list[int], list[Any]]]) -> None:
        self.batches, self.is_begun = batches, False
        self._each: Iterator[tuple[int, Any]] = chain.from_iterable(starmap(zip, batches))

    def __iter__(self) -> "Records":
        return self

    def __next__(self) -> tuple[int, Any]:
        self.is_begun = True
        return next(self._each)


class TextFile:
    """What a step's `records` function reads: (offset, line) from the top of the file.

    Without a survey, that is the only sure way to know where a record that spans lines begins.
    The task keeps the records that start in its own piece, and stops reading after them.
    """

    def __init__(self, lines: Lines, context: Any) -> None:
        self.lines, self.context = lines, context
        piece = lines.piece
        self.name = piece.name
        self.start, end = piece.offset, piece.offset + piece.length
        self.end = end if end < piece.file_size else float("inf")

    def __iter__(self) -> Iterator[tuple[int, str]]:
        return chain.from_iterable(starmap(zip, self.lines.batches_from(0)))

    def owns(self, offset: int) -> bool:
        """Whether this task is the one to count or report a record that starts here."""
        return self.start <= offset < self.end

    def mapper_batches(self, read: Callable[["TextFile"], Iterator[tuple[int, Any]]]) -> Batches:
        """The offsets and records that a step's `records` makes of this task's piece."""
        found = read(self)
        if isinstance(found, Records) and not found.is_begun:
            for offsets, records in found.batches:
                own = slice(bisect_left(offsets, self.start), bisect_left(offsets, self.end))
                yield offsets[own], records[own]
                if own.stop < len(offsets):
                    break
            return
        for offset, record in found:
            if offset >= self.end:
                break
            if offset >= self.start:
                yield (offset,), [record]
