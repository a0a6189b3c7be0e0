"""The files of HADOOP_CONF_DIR, which users edit on their machine and containers get copies of."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path

from hadoop_lab.cluster.plan.home import Home


def record(home: Home) -> Path:
    """What the containers were last sent."""
    return home.run / "sent-conf.json"


def read(home: Home) -> dict[str, str]:
    files = (it for it in sorted(home.conf.glob("[!.]*")) if it.is_file())
    return {file.name: file.read_bytes().decode(errors="surrogateescape") for file in files}


def write(texts: Mapping[Path, str]) -> None:
    """Only those that differ, since the resident client restarts when one is touched."""
    for file, text in texts.items():
        content = text.encode(errors="surrogateescape")
        if not (file.is_file() and file.read_bytes() == content):
            write_bytes(file, content)


def write_bytes(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    (new := file.with_name(f".{file.name}.new")).write_bytes(content)
    new.replace(file)


def take(home: Home, texts: Mapping[str, str]) -> None:
    """In a container, make the folder hold these files and no other. Retired workers stay so."""
    from hadoop_lab.cluster.node.retiring import MARK

    wanted = dict(texts)
    for name, text in read(home).items():
        lines = wanted.get(name, "").splitlines()
        if retired := [it for it in text.splitlines() if it.endswith(MARK) and it not in lines]:
            wanted[name] = "".join(f"{line}\n" for line in lines + retired)
        elif name not in wanted:
            (home.conf / name).unlink()
    write({home.conf / name: text for name, text in wanted.items()})


def _take_edits(home: Home, texts: dict[str, str]) -> None:
    """The user's site files are the client's. Other nodes' name their own hosts and folders."""
    own = {} if home.plan.is_controller else read(home)
    take(home, texts | {name: text for name, text in own.items() if name.endswith("-site.xml")})


if __name__ == "__main__":
    _take_edits(Home(), json.load(sys.stdin))
