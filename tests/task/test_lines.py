import bz2
import gzip
import re
import zlib
from itertools import pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hadoop_lab.task import lines as module
from hadoop_lab.task.lines import Lines
from hadoop_lab.task.spec import DELIMITER, ENCODING, RECORD_LIMIT, JobError, Piece


def read(data, cuts=(), name="a.txt", conf=None):
    host = SimpleNamespace(read=lambda _, offset, size: data[offset : offset + size])
    found = []
    for start, end in pairwise(sorted({0, *cuts, len(data)})):
        piece = Piece(name, name, start, end - start, len(data))
        for offsets, lines in Lines(host, piece, conf or {}, raw=False).batches():
            found += zip(offsets, lines, strict=False)
    return found


def texts(*arguments, **keywords):
    return [line for _, line in read(*arguments, **keywords)]


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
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


@pytest.mark.parametrize("length", range(8189, 8196))
def test_a_split_may_start_inside_a_long_line(length):
    assert texts(b"x" * length + b"\r\nend", [1]) == ["x" * length, "end"]


@pytest.mark.parametrize(
    ("data", "keywords"),
    [
        ("\ufeffcafé\r\ntea".encode(), {}),
        (gzip.compress("café\n".encode()) + gzip.compress(b"tea\n"), {"name": "a.GZ"}),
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
