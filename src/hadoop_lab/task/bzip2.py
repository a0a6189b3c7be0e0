"""A bzip2 file's blocks, each of which can be decompressed without those before it.

A block starts with a marker, at any bit. Hadoop gives it to the split that holds that bit.
"""

import re
from collections.abc import Iterable, Iterator

from hadoop_lab.task.compression import damaged
from hadoop_lab.task.spec import MB

_BLOCK, _END_OF_STREAM = 0x314159265359, 0x177245385090
_MARKER_BITS, _CHECKSUM_BITS = 48, 32
_MARKER_BYTES = 7  # that it can touch
_HEADER = b"BZh9"
_LONGEST_BLOCK = 3 * MB  # 900,000 symbols of up to 20 bits
# What follows the end of a stream: padding, and the next stream's header.
_BEFORE_A_STREAM, _AFTER_THE_LAST = re.compile(rb"\0*BZh[1-9]"), re.compile(rb"\0*")


def first_byte(offset: int) -> int:
    """Where a split starts to look for blocks. The one behind the header is the first split's."""
    return offset and max(offset, len(_HEADER) + 1)


def blocks(chunks: Iterable[bytes], offset: int) -> Iterator[tuple[int, bytes]]:
    """From a file's bytes after `offset`: where each block starts, and a stream of it alone."""
    data, searched = b"", 0
    marker, bit = None, 0  # the last one found, and its place in `data`
    for chunk in chunks:
        data += chunk
        for next_bit, next_marker in _markers(data, searched):
            if marker is not None and next_bit <= bit:
                continue
            if marker == _BLOCK:
                yield offset + bit // 8, _stream(data, bit, next_bit)
            elif marker is not None:
                _require(_BEFORE_A_STREAM, data[_after_checksum(bit) : next_bit // 8])
            elif offset == 0:
                _require(_BEFORE_A_STREAM, data[: next_bit // 8])
            marker, bit = next_marker, next_bit
        data, offset, bit = data[bit // 8 :], offset + bit // 8, bit % 8
        searched = max(0, len(data) - _MARKER_BYTES)
        if marker == _BLOCK and len(data) > _LONGEST_BLOCK:
            raise damaged("a block has no end")
    if marker is None:
        if offset == 0 and data:
            raise damaged("it has no block")
    elif marker == _BLOCK or len(data) < _after_checksum(bit):
        raise damaged("the data ends too early")
    else:
        _require(_AFTER_THE_LAST, data[_after_checksum(bit) :])


def _markers(data: bytes, start: int) -> list[tuple[int, int]]:
    found = []
    for marker in (_BLOCK, _END_OF_STREAM):
        for shift in range(8):
            middle = (marker << 8 - shift).to_bytes(_MARKER_BYTES)[1:-1]
            at = start
            while (at := data.find(middle, at + 1)) > 0:
                bit = 8 * (at - 1) + shift
                if bit + _MARKER_BITS <= 8 * len(data) and _bits(data, bit, _MARKER_BITS) == marker:
                    found.append((bit, marker))
    return sorted(found)


def _bits(data: bytes, start: int, count: int) -> int:
    end = start + count
    return int.from_bytes(data[start // 8 : -(-end // 8)]) >> -end % 8 & (1 << count) - 1


def _stream(data: bytes, start: int, end: int) -> bytes:
    # The checksum of a stream of one block is the block's own.
    checksum = _bits(data, start + _MARKER_BITS, _CHECKSUM_BITS)
    bits = (_bits(data, start, end - start) << _MARKER_BITS | _END_OF_STREAM) << _CHECKSUM_BITS
    count = end - start + _MARKER_BITS + _CHECKSUM_BITS
    return _HEADER + ((bits | checksum) << -count % 8).to_bytes(-(-count // 8))


def _after_checksum(marker_bit: int) -> int:
    return -(-(marker_bit + _MARKER_BITS + _CHECKSUM_BITS) // 8)


def _require(pattern: re.Pattern[bytes], between: bytes) -> None:
    if not pattern.fullmatch(between):
        raise damaged("it has bytes that belong to no block")
