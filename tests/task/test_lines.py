import bz2
import gzip
import io
import lzma
import pickle
import random
import re
import tarfile
import zlib
from itertools import accumulate, pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hadoop_lab.task import compression
from hadoop_lab.task import lines as module
from hadoop_lab.task.lines import Lines
from hadoop_lab.task.spec import DELIMITER, ENCODING, RECORD_LIMIT, JobError, Piece
from tests.support import examples


def read(data, cuts=(), name="a.txt", conf=None, raw=False):
    framework = SimpleNamespace(read=lambda _, offset, size: data[offset : offset + size])
    found = []
    for start, end in pairwise(sorted({0, *cuts, len(data)})):
        piece = Piece(name, name, start, end - start, len(data))
        for offsets, lines in Lines(framework, piece, conf or {}, raw).batches():
            found += zip(offsets, lines, strict=False)
    return found


def texts(*arguments, **keywords):
    return [line for _, line in read(*arguments, **keywords)]


@settings(derandomize=True, max_examples=examples(500), deadline=None, database=None)
@given(
    st.lists(st.sampled_from([b"a", b"\r", b"\n", b"\r\n", b"\xe9", b"\x0c", "\u2028".encode()])),
    st.sets(st.integers(0, 30)),
    st.integers(1, 9),
)
def test_every_line_is_read_once_on_any_splits(parts, cuts, chunk):
    data = b"".join(parts)
    expected = [
        (line.start(), line[1].decode(errors="surrogateescape"))
        for line in re.finditer(rb"([^\r\n]*)(\r\n|\r|\n|\Z)", data)
        if line[0]
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_CHUNK", chunk)
        assert read(data, [cut for cut in cuts if cut < len(data)]) == expected


@settings(derandomize=True, max_examples=examples(300), deadline=None, database=None)
@given(
    st.sampled_from(["|", "<>", "--+", "§", "\r\n"]),
    st.text("a|<>-+§\r\n", max_size=30),
    st.sets(st.integers(0, 30)),
    st.integers(1, 9),
)
def test_every_delimited_record_is_read_once_on_any_splits(delimiter, text, cuts, chunk):
    data, conf = f"{text}{delimiter}a".encode(), {DELIMITER: delimiter}
    records = data.split(delimiter.encode())
    offsets = accumulate((len(it + delimiter.encode()) for it in records), initial=0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_CHUNK", chunk)
        found = read(data, [cut for cut in cuts if cut < len(data)], conf=conf, raw=True)
    assert found == list(zip(offsets, records, strict=False))


@pytest.mark.parametrize(
    ("name", "conf", "expected"),
    [
        ("a.bz2", {}, True),
        ("a.BZ2", {}, False),
        ("a.gz", {}, False),
        ("a", {DELIMITER: "</page>"}, True),
        ("a", {DELIMITER: "\n\n"}, False),
        ("a", {DELIMITER: "\n--\n"}, False),
        ("a.bz2", {ENCODING: "utf-16"}, False),
    ],
)
def test_which_files_are_split(name, conf, expected):
    assert module.is_splittable(name, conf) == expected


@settings(derandomize=True, max_examples=examples(200), deadline=None, database=None)
@given(
    st.lists(st.text("ab<>\r\n", max_size=12), min_size=1, max_size=6),
    st.sampled_from([{}, {DELIMITER: "<>"}]),
    st.sets(st.integers(0, 250)),
    st.integers(1, 60),
)
def test_every_line_of_a_bzip2_file_is_read_once_on_any_splits(streams, conf, cuts, chunk):
    data = b"".join(bz2.compress(text.encode()) for text in streams)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_CHUNK", chunk)
        found = texts(data, [cut for cut in cuts if cut < len(data)], "a.bz2", conf)
    assert found == texts("".join(streams).encode(), conf=conf)


@pytest.fixture(scope="module")
def numbered():
    """Lines, and their nine blocks of bzip2, which start at all sorts of bits."""
    lines = [f"{number:07}" for number in range(100_000)]
    return lines, bz2.compress("\n".join(lines).encode(), 1)


def test_offsets_in_bzip2_start_at_the_splits_own(numbered):
    lines, data = numbered
    offsets, found = zip(*read(data, range(0, len(data), 30_000), "a.bz2"), strict=True)
    assert list(found) == lines
    restarts = [after for before, after in pairwise(offsets) if after != before + 8]
    assert len(restarts) > 1
    assert all(0 < offset % 30_000 <= 8 for offset in restarts)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-3],
        lambda data: data[:-5000],
        lambda data: data + b"more tea",
        lambda data: data + bz2.compress(b"tea").replace(b"1AY", b"1XY"),
        lambda data: data.replace(b"1AY", b"1XY", 1),
        lambda data: data[:40_000] + data[40_001:],
        lambda data: b"tea\n" * 20_000,
    ],
)
def test_damage_to_a_split_bzip2_file_is_named(numbered, damage):
    with pytest.raises(JobError, match="damaged"):
        read(damage(numbered[1]), [30_000], "a.bz2")


@pytest.mark.parametrize("length", range(8189, 8196))
def test_a_split_may_start_inside_a_long_line(length):
    assert texts(b"x" * length + b"\r\nend", [1]) == ["x" * length, "end"]


@pytest.mark.parametrize(
    ("data", "keywords"),
    [
        ("\ufeffcafé\r\ntea".encode(), {}),
        (gzip.compress("café\n".encode()) + gzip.compress(b"tea\n"), {"name": "a.GZ"}),
        ("café\ntea".encode(), {"name": "a.GZ"}),
        (bz2.compress("\ufeffcafé\ntea\n".encode()), {"name": "a.bz2"}),
        (zlib.compress("café\ntea\n".encode()), {"name": "a.deflate"}),
        ("café\ntea\n".encode("latin-1"), {"conf": {ENCODING: "latin-1"}}),
        ("café\r\ntea\r\n".encode("utf-16"), {"conf": {ENCODING: "utf-16"}}),
        ("café||tea||".encode(), {"conf": {DELIMITER: "||"}}),
    ],
)
def test_text_as_people_save_it(data, keywords):
    assert texts(data, **keywords) == ["café", "tea"]


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        ("tea\n".encode("utf-16"), "a", "UTF-16 text"),
        ("tea\n".encode("utf-16-le"), "a", "UTF-16-LE"),
        ("tea\n".encode("utf-16-be"), "a", "UTF-16-BE"),
        (gzip.compress("tea\n".encode("utf-16")), "a.gz", "UTF-16 text"),
        (gzip.compress(b"tea\n"), "a", "gzip data"),
        (gzip.compress(b"tea\n" * 99)[:-9], "a.gz", "damaged"),
        (b"tea\n", "a.bz2", "not compressed as its name says"),
        (b"x" * (RECORD_LIMIT + 1), "a", "longer than the limit of 32 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_text_is_named(data, name, message):
    with pytest.raises(JobError, match=message):
        read(data, name=name)


CODECS = {"a.gz": gzip.compress, "a.bz2": bz2.compress, "a.deflate": zlib.compress}


@settings(derandomize=True, max_examples=examples(150), deadline=None, database=None)
@given(
    st.sampled_from(list(CODECS)),
    st.lists(st.lists(st.text("ab é", max_size=40), max_size=9), min_size=1, max_size=4),
    st.integers(1, 60),
)
def test_every_stream_of_a_compressed_file_is_read(name, streams, chunk):
    data = b"".join(CODECS[name]("".join(f"{it}\n" for it in part).encode()) for part in streams)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_CHUNK", chunk)
        patch.setattr(compression, "_CHUNK", chunk)
        assert texts(data, name=name) == [line for part in streams for line in part]


@pytest.mark.parametrize("name", CODECS)
@pytest.mark.parametrize("tail", ["text", "half a stream"])
def test_nothing_after_a_stream_is_dropped(name, tail):
    whole = CODECS[name](b"tea\n")
    with pytest.raises(JobError, match="damaged"):
        read(whole + (b"more tea\n" if tail == "text" else whole[:-3]), name=name)


def tar_of(content):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        entry = tarfile.TarInfo("book.txt")
        entry.size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (gzip.compress(tar_of(b"tea\n" * 99_999)), "a.tar.gz", "a tar archive"),
        (bz2.compress(b"tea\n"), "a", "bzip2 data"),
        (zlib.compress(b"tea\n"), "a", "zlib data"),
        (lzma.compress(b"tea\n"), "a", "xz data"),
        (gzip.compress(gzip.compress(b"tea\n")), "a.gz", "gzip data"),
        (b"\x28\xb5\x2f\xfd\x20\x04\x21\0\0tea\n", "a", "Zstandard"),
        (b"\0\0\0\4\0\0\0\6\4\x0ctea\n", "a", "binary data"),
        (b"PAR1\x15\x04\x15\x10tea\nPAR1", "a", "Parquet"),
        (b"%PDF-1.7\ntea\n", "a", "PDF"),
        (pickle.dumps(["tea"]), "a", "a pickle"),
        *((random.Random(n).randbytes(300), "a", "not text") for n in range(20)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_binary_file_is_mapped_only_as_raw_bytes(data, name, message):
    with pytest.raises(JobError, match=message):
        read(data, name=name)
    assert all(type(line) is bytes for line in texts(data, name=name, raw=True))


@pytest.mark.parametrize(
    "line",
    [
        "ORCHID PAR1",
        "BZh no",
        "a\1b\2c",
        "name\0value",
        "\x1b[31mred",
        "\udcff\udce9t\udce9",
        "a\x1a",
    ],
)
def test_odd_text_is_still_text(line):
    assert texts(line.encode(errors="surrogateescape")) == [line]


def test_a_delimiter_is_found_in_text_of_any_encoding():
    conf = {ENCODING: "latin-1", DELIMITER: "§"}
    assert texts("é§b".encode("latin-1"), conf=conf) == ["é", "b"]
    # In Shift JIS, the second byte of this character is that of a bar.
    assert texts("ポ|b".encode("sjis"), conf={ENCODING: "sjis", DELIMITER: "|"}) == ["ポ", "b"]
