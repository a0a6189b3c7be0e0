"""Hadoop's codecs, in Python. As in Hadoop, a file's ending chooses its codec."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, Protocol

from hadoop_lab.task.spec import MB, JobError

_PACKAGE = "org.apache.hadoop.io.compress"
ENDINGS = {
    f"{_PACKAGE}.GzipCodec": ".gz",
    f"{_PACKAGE}.BZip2Codec": ".bz2",
    f"{_PACKAGE}.DefaultCodec": ".deflate",
    f"{_PACKAGE}.DeflateCodec": ".deflate",
    f"{_PACKAGE}.SnappyCodec": ".snappy",
    f"{_PACKAGE}.Lz4Codec": ".lz4",
    f"{_PACKAGE}.ZStandardCodec": ".zst",
}
READ_HERE = tuple(ENDINGS.values())
ZSTD_LEVEL = "io.compression.codec.zstd.level"

LZ4_FRAME, SNAPPY_FRAME, ZSTD_FRAME = (
    b"\x04\x22\x4d\x18",
    b"\xff\x06\0\0sNaPpY",
    b"\x28\xb5\x2f\xfd",
)
_CHUNK = MB // 2


class Compressor(Protocol):
    def compress(self, data: bytes, /) -> bytes: ...

    def flush(self) -> bytes:
        """End the compressed data."""


def is_compressed(name: str) -> bool:
    return name.lower().endswith(READ_HERE)


def has_blocks(name: str) -> bool:
    """Whether Hadoop splits the file although it is compressed."""
    return name.endswith(".bz2")


def damaged(how: object) -> JobError:
    return JobError(f"it is damaged, or not compressed as its name says ({how}).")


def decompressed(name: str, chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Every stream of the file, as `cat` and `hdfs dfs -getmerge` put one after another."""
    first = next(chunks, b"")
    chunks = chain([first], chunks)
    # Hadoop 2 knows the endings in lower case only, and would read a FILE.GZ as it is.
    if not (name.endswith(READ_HERE) or (is_compressed(name) and _looks_compressed(first))):
        return chunks
    ending = "." + name.lower().rpartition(".")[2]
    if ending == ".snappy" or (ending == ".lz4" and not first.startswith(LZ4_FRAME)):
        from hadoop_lab.task import block_codecs

        if ending == ".snappy" and first.startswith(SNAPPY_FRAME):
            return block_codecs.from_snappy_frames(chunks)
        return block_codecs.from_blocks(ending, chunks)
    return _from_streams(*_decompressor(ending), chunks)


def _looks_compressed(start: bytes) -> bool:
    frames = (LZ4_FRAME, SNAPPY_FRAME, ZSTD_FRAME)
    return start.startswith(frames) or bool(
        re.match(rb"\x1f\x8b|BZh\d|x[\1\x5e\x9c\xda]|\0", start)
    )


def _decompressor(ending: str) -> tuple[Callable[[], Any], type[Exception]]:
    """What makes one for each stream, and what that raises."""
    if ending == ".bz2":
        import bz2

        return bz2.BZ2Decompressor, OSError
    if ending == ".lz4":
        import lz4.frame

        return lz4.frame.LZ4FrameDecompressor, RuntimeError
    if ending == ".zst":
        from backports import zstd

        return zstd.ZstdDecompressor, zstd.ZstdError
    import zlib

    return lambda: zlib.decompressobj(_zlib_window(ending)), zlib.error


def _from_streams(
    start: Callable[[], Any], error: type[Exception], chunks: Iterator[bytes]
) -> Iterator[bytes]:
    stream: Any = None
    try:
        for chunk in chunks:
            while chunk or stream:
                if not stream:
                    if not (chunk := chunk.lstrip(b"\0")):  # tapes and tar pad their files
                        break
                    stream = start()
                yield (data := stream.decompress(chunk, _CHUNK))
                chunk = getattr(stream, "unconsumed_tail", b"")
                if stream.eof:
                    chunk, stream = stream.unused_data, None
                elif not (data or chunk):
                    break
    except error as fault:
        raise damaged(fault) from None
    if stream:
        raise damaged("the data ends too early")


def compressor(ending: str, zstd_level: int) -> Compressor:
    if ending == ".bz2":
        import bz2

        return bz2.BZ2Compressor()
    if ending == ".zst":
        from backports import zstd

        settings = zstd.CompressionParameter
        options: dict[int, int] = {
            settings.compression_level: zstd_level,
            settings.checksum_flag: 1,
        }
        return zstd.ZstdCompressor(options=options)
    if ending in (".snappy", ".lz4"):
        from hadoop_lab.task import block_codecs

        return block_codecs.BlockCompressor(ending)
    import zlib

    return zlib.compressobj(wbits=_zlib_window(ending))


def _zlib_window(ending: str) -> int:
    return 31 if ending == ".gz" else 15
