"""Which files are read as text, and the name of what is refused."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from hadoop_lab.task.spec import ENCODING, JobError

_UNPACK = "Unpack it, or use gzip, bzip2 or zstd"
_AS_TEXT = "Save its content as text or CSV"
_STARTS = {
    rb"\x1f\x8b\x08": "gzip data. Give it a name that ends in .gz",
    rb"BZh\d(1AY&SY|\x17rE8P)": "bzip2 data. Give it a name that ends in .bz2",
    rb"x\x9c|x\xda.{0,200}?[\0-\x08]": "zlib data. Give it a name that ends in .deflate",
    rb"PK\x03\x04": "a zip archive or a spreadsheet. Unpack it, or save it as CSV",
    rb".{257}ustar(\x0000|  \0)": "a tar archive. Unpack it, and name the folder",
    rb"\xfd7zXZ\x00": f"xz data. {_UNPACK}",
    rb"\x28\xb5\x2f\xfd": "Zstandard data. Give it a name that ends in .zst",
    rb"\x04\x22\x4d\x18": "LZ4 data. Give it a name that ends in .lz4",
    rb"\xff\x06\0\0sNaPpY": "Snappy data. Give it a name that ends in .snappy",
    rb"7z\xbc\xaf\x27\x1c|Rar!\x1a\x07": f"an archive. {_UNPACK}",
    rb"SEQ[\x04-\x06]": "a SequenceFile. Name its input format: pydoop submit --input-format",
    rb"Obj\x01": "an Avro file. Use records=flow.Avro(), or pydoop submit --avro-input",
    rb"PAR1\x15": "a Parquet file. Read it in a step with records=flow.Parquet()",
    rb"ORC.{0,200}?[\0\x04-\x08]": f"an ORC file. {_AS_TEXT}",
    rb"ARROW1\0": f"an Arrow file. {_AS_TEXT}",
    rb"SQLite format 3\0": f"an SQLite database. {_AS_TEXT}",
    rb"\xd0\xcf\x11\xe0": f"an Office document. {_AS_TEXT}",
    rb"%PDF-\d\.\d\s": f"a PDF document. {_AS_TEXT}",
    rb"\x80[\x02-\x05]|\x93NUMPY": f"a pickle or a NumPy array. {_AS_TEXT}",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.{0,20}?\0": "a picture. Read it with a RecordReader",
}
# Control bytes that no kind of text uses. Hive's separators, escapes and page breaks are text.
_CONTROLS = bytes([0, 4, 5, 6, *range(0x10, 0x1A), 0x7F])
_STARTS_WITHOUT_CONTROLS = (b"%PDF-", b"BZh", b"x\x9c", b"\x28\xb5", b"\xff", b"\xfe")
_HEAD = 1 << 16


def only_text(chunks: Iterator[bytes], delimiter: bytes) -> Iterator[bytes]:
    head = b""
    while len(head) < _HEAD and (chunk := next(chunks, None)) is not None:
        head += chunk
    if what := _what_else(head[:_HEAD], delimiter):
        raise JobError(f"it is {what}")
    return chain([head], chunks)


def _what_else(head: bytes, delimiter: bytes) -> str | None:
    has_controls = len(head.translate(None, _CONTROLS + b"\1\2\3")) < len(head)
    if not (has_controls or head.startswith(_STARTS_WITHOUT_CONTROLS)):
        return None  # most files, which are spared compiling the patterns
    for start, what in _STARTS.items():
        if re.match(start, head, re.DOTALL):
            return f"not text but {what}."
    if encoding := _wide_encoding(head):
        return f"{encoding.upper()} text. Save it as UTF-8, or add -D {ENCODING}={encoding}"
    if delimiter:
        head = head.replace(delimiter, b"\n")
    if "\ufffd" not in head.decode(errors="replace")[:-1]:
        head = re.sub(rb"(?<!\0)\0(?!\0)", b" ", head)  # a single NUL may separate fields
    controls = len(head) - len(head.translate(None, _CONTROLS))
    if controls * 100 > len(head):
        return (
            "not text but binary data. To map its bytes, pass raw_values=True to run_task(), "
            "or give the job a RecordReader."
        )
    return None


def _wide_encoding(head: bytes) -> str | None:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = head[:400:2].count(0), head[1:400:2].count(0)
    if max(even, odd) > max(1, len(head[:400]) // 4, 10 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None
