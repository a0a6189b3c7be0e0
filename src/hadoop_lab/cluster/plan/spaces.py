"""Removes the spaces that tutorials print around values, which Hadoop takes as part of them."""

import re
import sys
from pathlib import Path

_PROPERTY = re.compile(r"<property>.*?</property>", re.DOTALL)
_VALUE = re.compile(r"(?<=<value>)[^<]*(?=</value>)")
_NAME = re.compile(r"<name>([^<]*)")


def trim(name: str, value: str) -> str:
    """Spaces are meant in a separator, and in a value that has nothing else."""
    return value if re.search("separator|delimiter", name) else value.strip() or value


def trim_files(conf: Path) -> None:
    """In place, so that a command works between an edit and the start that saves it."""

    def trimmed(block: re.Match[str]) -> str:
        name = "".join(_NAME.findall(block[0]))
        return _VALUE.sub(lambda value: trim(name, value[0]), block[0])

    for file in conf.glob("*-site.xml"):
        text = file.read_bytes().decode(errors="surrogateescape")
        if (changed := _PROPERTY.sub(trimmed, text)) != text:
            file.write_bytes(changed.encode(errors="surrogateescape"))


if __name__ == "__main__":
    trim_files(Path(sys.argv[1]))
