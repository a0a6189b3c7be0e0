"""The lines of a piece of a text file, with their byte offsets, as Hadoop splits them."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

from hadoop_lab.task.spec import DELIMITER, ENCODING, MB, RECORD_LIMIT, Host, JobError, Piece

_CHUNK = MB // 2
_COMPRESSED = (".gz", ".bz2", ".deflate")
_NOT_TEXT = {
    b"\x1f\x8b\x08": "gzip data. Give it a name that ends in .gz",
    b"PK\x03\x04": "a zip archive or a spreadsheet. Unpack it, or save it as CSV",
    b"\xfd7zXZ\x00": "xz data. Unpack it, or use gzip or bzip2",
    b"SEQ\x06": "a SequenceFile. Name its input format: pydoop submit --input-format",
    b"Obj\x01": "an Avro file. Use pydoop submit --avro-input",
}


def is_compressed(name: str) -> bool:
    return name.lower().endswith(_COMPRESSED)


def _is_wide(encoding: str) -> bool:
    return "\n".encode(encoding) not in (b"\n", codecs.BOM_UTF8 + b"\n")


def is_splittable(name: str, conf: Mapping[str, str]) -> bool:
    """Whether a reader can start in the middle of the file and find the next record."""
    return not (is_compressed(name) or conf.get(DELIMITER) or _is_wide(conf.get(ENCODING, "utf-8")))


class Lines:
    def __init__(self, host: Host, piece: Piece, conf: Mapping[str, str], raw: bool) -> None:
        self.host, self.piece, self.raw = host, piece, raw or piece.typed
        self.encoding = "utf-8" if piece.typed else conf.get(ENCODING, "utf-8")
        self.wide = _is_wide(self.encoding)  # and so turned into UTF-8 before it is split
        self.delimiter = b"" if piece.typed else conf.get(DELIMITER, "").encode()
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
        chunks = self._decompressed(self._stored(offset, end))
        if self.wide:
            chunks = self._as_utf8(chunks)
        for block in self._whole_lines(chunks, check_start=offset == 0):
            skipped = 3 if offset == 0 and block.startswith(codecs.BOM_UTF8) else 0
            if self.delimiter:
                stored = block.removesuffix(self.delimiter).split(self.delimiter)
                sizes: Iterable[int] = [len(line) + len(self.delimiter) for line in stored]
            else:
                sizes = map(len, block.splitlines(keepends=True))
            yield accumulate(sizes, initial=offset), self._split(block[skipped:])
            offset += len(block)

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
        if self.wide or self.encoding == "utf-8":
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
            window = self.host.read(self.piece.path, offset, 8193)
            if not window:
                break
            if (found := re.search(rb"\r\n|\r|\n", window)) and found.start() < 8192:
                return offset + found.end()
            offset += 8192
            self._check_length(offset - start)
        return self.piece.file_size

    def _stored(self, offset: int, end: int) -> Iterator[bytes]:
        while offset < end:
            chunk = self.host.read(self.piece.path, offset, min(_CHUNK, end - offset))
            if not chunk:
                raise JobError("the file became shorter while the job ran.")
            self.position = offset = offset + len(chunk)
            yield chunk

    def _decompressed(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        name = self.piece.name.lower()
        if not is_compressed(name) or not self.piece.file_size:
            yield from chunks
            return
        import bz2
        import gzip
        import zlib

        try:
            if name.endswith(".deflate"):
                inflater = zlib.decompressobj()
                for chunk in chunks:
                    while chunk and not inflater.eof:
                        yield inflater.decompress(chunk, _CHUNK)
                        chunk = inflater.unconsumed_tail
                yield inflater.flush()
                if not inflater.eof:
                    raise EOFError("the data ends too early")
            else:
                module: Any = gzip if name.endswith(".gz") else bz2
                stream = module.open(io.BufferedReader(_Chunks(chunks)))
                yield from iter(lambda: stream.read(_CHUNK), b"")
        except (OSError, EOFError, zlib.error) as fault:
            raise JobError(
                f"it is damaged, or not compressed as its name says ({fault})."
            ) from None

    def _whole_lines(self, chunks: Iterator[bytes], check_start: bool) -> Iterator[bytes]:
        rest = b""
        for chunk in filter(None, chunks):
            if check_start and not self.raw:
                _refuse_unless_text(chunk)
            check_start = False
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
        if length > RECORD_LIMIT * (2 if self.piece.typed else 1):
            raise JobError(f"it has a line longer than the limit of {RECORD_LIMIT // MB} MB.")


def _refuse_unless_text(start: bytes) -> None:
    for magic, what in _NOT_TEXT.items():
        if start.startswith(magic):
            raise JobError(f"it is not text but {what}.")
    even, odd = start[:400:2].count(0), start[1:400:2].count(0)
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        name = "utf-32"
    elif start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        name = "utf-16"
    elif max(even, odd) > max(1, len(start[:400]) // 4, 10 * min(even, odd)):
        name = "utf-16-le" if odd > even else "utf-16-be"
    else:
        return
    raise JobError(f"it is {name.upper()} text. Save it as UTF-8, or add -D {ENCODING}={name}")


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.chunks, self.current = chunks, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self.current.readinto(buffer):
            return size
        self.current = io.BytesIO(next(self.chunks, b""))
        return self.current.readinto(buffer)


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
