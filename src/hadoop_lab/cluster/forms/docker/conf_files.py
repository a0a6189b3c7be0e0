"""The files of HADOOP_CONF_DIR, which users edit on their machine and containers get copies of."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path

from hadoop_lab.cluster.plan.home import Home

SCHEDULER = "capacity-scheduler.xml"  # the same on every node, and read again by yarn rmadmin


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


def take(home: Home, texts: Mapping[str, str], *, with_site_files: bool) -> None:
    """In a container, make the folder hold these files and no other. Retired workers stay so."""
    from hadoop_lab.cluster.node.retiring import MARK

    wanted = dict(texts)
    for name, text in read(home).items():
        lines = wanted.get(name, "").splitlines()
        if name != SCHEDULER and name in home.plan.site_files and not with_site_files:
            wanted[name] = text
        elif retired := [it for it in text.splitlines() if it.endswith(MARK) and it not in lines]:
            wanted[name] = "".join(f"{line}\n" for line in lines + retired)
        elif name not in wanted:
            (home.conf / name).unlink()
    write({home.conf / name: text for name, text in wanted.items()})


if __name__ == "__main__":
    # The user's site files are the client's. Other nodes' name their own hosts and folders.
    take(here := Home(), json.load(sys.stdin), with_site_files=here.plan.is_controller)
