"""Snappy and LZ4 in Hadoop's block format, as in java/core/hlab/compress, and Snappy's own frames.

A block is its length when decompressed, then compressed chunks, each after its own length.
"""

from collections.abc import Iterator

import cramjam
import lz4.block

from hadoop_lab.task.compression import SNAPPY_FRAME, damaged
from hadoop_lab.task.spec import MB

_BLOCK = 200 * 1024  # even if compressing enlarges it, Hadoop's buffer of 256 kB holds it
_LARGEST_CHUNK = 64 * MB
_BEST_RATIO = 255  # LZ4's; Snappy's is lower
_FAULTS = (cramjam.DecompressionError, lz4.block.LZ4BlockError)
_NO_BLOCKS = "it has neither Hadoop's blocks nor the codec's own frames"


class BlockCompressor:
    def __init__(self, ending: str) -> None:
        self.is_snappy = ending == ".snappy"

    def compress(self, data: bytes) -> bytes:
        starts = range(0, len(data), _BLOCK)
        return b"".join(self._block(data[start : start + _BLOCK]) for start in starts)

    def _block(self, data: bytes) -> bytes:
        if self.is_snappy:
            chunk = bytes(cramjam.snappy.compress_raw(data))
        else:
            chunk = lz4.block.compress(data, store_size=False)
        return len(data).to_bytes(4) + len(chunk).to_bytes(4) + chunk

    def flush(self) -> bytes:
        return b""


class _Stored:
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.chunks, self.unread = chunks, bytearray()

    def has(self, count: int) -> bool:
        while len(self.unread) < count and (chunk := next(self.chunks, None)) is not None:
            self.unread += chunk
        return len(self.unread) >= count

    def take(self, count: int) -> bytes:
        if not self.has(count):
            raise damaged("the data ends too early")
        taken = bytes(self.unread[:count])
        del self.unread[:count]
        return taken


def from_blocks(ending: str, chunks: Iterator[bytes]) -> Iterator[bytes]:
    stored = _Stored(chunks)
    while stored.has(1):
        rest = int.from_bytes(stored.take(4))
        while rest:
            if not 0 < (length := int.from_bytes(stored.take(4))) <= _LARGEST_CHUNK:
                raise damaged(_NO_BLOCKS)
            most = min(rest, _LARGEST_CHUNK, _BEST_RATIO * length)
            yield (data := _from_chunk(ending, stored.take(length), most))
            rest -= len(data)


def _from_chunk(ending: str, chunk: bytes, most: int) -> bytes:
    try:
        if ending == ".lz4":
            return bytes(lz4.block.decompress(chunk, uncompressed_size=most))
        if cramjam.snappy.decompress_raw_len(chunk) > most:
            raise damaged(_NO_BLOCKS)
        return bytes(cramjam.snappy.decompress_raw(chunk))
    except _FAULTS as fault:
        raise damaged(fault) from None


def from_snappy_frames(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """One frame at a time, since the library would hold the whole file."""
    stored = _Stored(chunks)
    while stored.has(1):
        header = stored.take(4)
        frame = header + stored.take(int.from_bytes(header[1:], "little"))
        try:
            yield bytes(cramjam.snappy.decompress(SNAPPY_FRAME + frame))
        except _FAULTS as fault:
            raise damaged(fault) from None
