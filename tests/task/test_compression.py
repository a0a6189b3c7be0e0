"""Python's codecs give back what was written, on any reads, or say that the file is damaged."""

import bz2
import gzip
import random
import zlib

import cramjam
import lz4.block
import lz4.frame
import pytest
from backports import zstd

from hadoop_lab.task import compression
from hadoop_lab.task.spec import MB, JobError

ENDINGS = sorted(set(compression.READ_HERE))
TEXT = b"".join(b"line %d of some text\n" % n for n in range(30_000))
NOISE = random.Random(1).randbytes(300_000)


def compressed(ending, *parts):
    compressor = compression.compressor(ending, 3)
    return b"".join(map(compressor.compress, parts)) + compressor.flush()


def read(name, data, size=65_536):
    chunks = (data[start : start + size] for start in range(0, len(data), size))
    return b"".join(compression.decompressed(name, chunks))


def as_its_tool_writes(ending, data):
    """In the codec's own frames, as zstd, lz4 and snzip do."""
    write = {".zst": zstd.compress, ".lz4": lz4.frame.compress, ".snappy": cramjam.snappy.compress}
    return bytes(write[ending](data))


@pytest.mark.parametrize("ending", ENDINGS)
def test_files_that_are_joined_are_all_read(ending):
    files = [compressed(ending, TEXT, b"", NOISE), compressed(ending), compressed(ending, b"end")]
    for size in (1000, MB):
        assert read(f"a{ending}", b"".join(files), size) == TEXT + NOISE + b"end"
    assert read(f"a{ending}", b"") == b""
    assert read(f"A{ending.upper()}", files[2]) == b"end"
    assert read(f"A{ending.upper()}", b"plain\n") == b"plain\n"


@pytest.mark.parametrize(
    ("ending", "library"), [(".gz", gzip), (".bz2", bz2), (".deflate", zlib), (".zst", zstd)]
)
def test_the_usual_library_reads_what_is_written(ending, library):
    assert library.decompress(compressed(ending, TEXT, NOISE)) == TEXT + NOISE


@pytest.mark.parametrize("ending", [".snappy", ".lz4", ".zst"])
def test_a_codecs_own_frames_are_read(ending):
    stored = as_its_tool_writes(ending, TEXT) + as_its_tool_writes(ending, NOISE)
    for size in (999, MB):
        assert read(f"a{ending}", stored, size) == TEXT + NOISE


def test_a_block_may_have_several_chunks_and_an_empty_one_ends_nothing():
    chunks = [lz4.block.compress(part, store_size=False) for part in (b"one ", b"two")]
    block = (7).to_bytes(4) + b"".join(len(chunk).to_bytes(4) + chunk for chunk in chunks)
    assert read("a.lz4", block + bytes(4) + block) == b"one twoone two"


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_file_that_is_cut_short_or_misnamed_is_refused(ending):
    whole = [compressed(ending, TEXT[:300])]
    whole += [as_its_tool_writes(ending, TEXT[:300])] if ending in (".snappy", ".lz4") else []
    cut = [it[:end] for it in whole for end in range(1, len(it))]
    for data in (*cut, TEXT, NOISE, bytes(cramjam.snappy.compress_raw(TEXT))):
        if data != compression.SNAPPY_FRAME:  # a whole file, of nothing
            with pytest.raises(JobError, match="damaged, or not compressed as its name says"):
                read(f"a{ending}", data)


@pytest.mark.parametrize("ending", [".snappy", ".lz4", ".zst"])
def test_a_large_file_is_never_held_whole(ending):
    parts = compression.decompressed(ending, iter([as_its_tool_writes(ending, bytes(30 * MB))]))
    sizes = list(map(len, parts))
    assert sum(sizes) == 30 * MB and max(sizes) <= MB
