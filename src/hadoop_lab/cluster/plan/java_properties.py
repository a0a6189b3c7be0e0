"""The form of spark-defaults.conf and pig.properties, which Java's Properties class reads."""

import json
import re

_CONTINUED = re.compile(r"(?m)^([ \t]*[^#!\s].*(?<!\\)(?:\\\\)*)\\\n[ \t]*")
_LINE = re.compile(r"(?m)^[ \t]*([^#!\s=:][^\s=:]*)[ \t]*[=:]?[ \t]*(.*)$")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_LETTERS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


def parse(text: str) -> list[tuple[str, str]]:
    text, joined = "\n".join(re.split("\r\n?|\n", text)), 1
    while joined:
        text, joined = _CONTINUED.subn(r"\1", text)
    return [(name, _unescaped(value)) for name, value in _LINE.findall(text)]


def escaped(value: str) -> str:
    """In ASCII, since Spark and Pig read different encodings."""
    return re.sub("^ ", r"\\ ", json.dumps(value)[1:-1].replace('\\"', '"'))


def _unescaped(value: str) -> str:
    def meant(found: re.Match[str]) -> str:
        return chr(int(found[1][1:], 16)) if found[1][1:] else _LETTERS.get(found[1], found[1])

    halves = _ESCAPE.sub(meant, value)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
