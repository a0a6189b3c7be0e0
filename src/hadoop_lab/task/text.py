"""Python values as the text of a record."""

import codecs
from typing import Any


def _restore(error: Any) -> tuple[str | bytes, int]:
    """Give back input bytes that were not UTF-8, and let the half emoji of cut JSON through."""
    try:
        return codecs.lookup_error("surrogateescape")(error)
    except UnicodeError:
        return codecs.lookup_error("surrogatepass")(error)


RESTORE = "hlab-restore"
codecs.register_error(RESTORE, _restore)


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", RESTORE)


def from_bytes(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def render(value: Any, separator: str = "\t", fields: bool = True) -> str:
    """None is empty, bytes are themselves, a tuple is a row of fields, and the rest is str()."""
    if value is None:
        return ""
    if isinstance(value, bytes | bytearray):
        return from_bytes(bytes(value))
    if fields and isinstance(value, tuple):
        return separator.join(
            field.replace("\t", "\\t") if isinstance(field, str) else render(field, separator)
            for field in value
        )
    return str(value)


def render_bytes(value: Any, fields: bool = True) -> bytes:
    return value if type(value) is bytes else to_bytes(render(value, fields=fields))


def render_record(key: Any, value: Any, separator: str, fields: bool = True) -> str:
    """None drops out together with its separator, as NullWritable does."""
    parts = (part for part in (key, value) if part is not None)
    return separator.join(render(part, separator, fields) for part in parts)


def escape_breaks(line: str) -> str:
    return line.replace("\n", "\\n").replace("\r", "\\r")
