"""Makes folders, links and files what a list says they are, and tells what differed.

This file is also sent as a program to hosts that lack the kit, so it imports nothing of the kit.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

Entry = dict[str, Any]  # it travels as JSON


class State(NamedTuple):
    kind: str  # "folder", "link" or "file"; empty for nothing
    mode: int = 0
    content: bytes = b""  # or a link's target

    def shown(self, is_quiet: bool) -> str:
        text = self.content.decode(errors="replace")
        if self.kind == "link":
            return f"a link to {text}\n"
        if is_quiet and text:
            text = f"whose CRC is {zlib.crc32(self.content):08x}\n"
        return self.kind and f"a {self.kind} of mode {self.mode:04o}\n{text}"


def folder(path: Path, mode: int = 0o755) -> Entry:
    return {"kind": "folder", "path": str(path), "mode": mode, "text": ""}


def link(path: Path, target: Path | str) -> Entry:
    return {"kind": "link", "path": str(path), "mode": 0, "text": str(target)}


def file(path: Path, text: str, keep: str = "") -> Entry:
    """Content that matches the pattern `keep` stays, and is never shown."""
    mode = 0o755 if text.startswith("#!") else 0o644
    return {"kind": "file", "path": str(path), "mode": mode, "text": text, "keep": keep}


def absent(path: Path) -> Entry:
    return {"kind": "", "path": str(path), "mode": 0, "text": ""}


def unzipped(path: Path, archive: Path) -> Entry:
    """The archive's top folder of the same name."""
    return {"kind": "unzipped", "path": str(path), "archive": str(archive)}


def no_dead_links(path: Path, pattern: str) -> Entry:
    return {"kind": "no_dead_links", "path": str(path), "pattern": pattern}


def reconcile(entries: Iterable[Entry], check: bool = False) -> list[dict[str, str]]:
    """In order. Returns each path that differed, with its state before and after."""
    changes, seen = [], set()
    for entry in entries:
        for path, wanted in _wanted(entry):
            if path not in seen and (found := _found(path, wanted)) != wanted:
                is_quiet = bool(entry.get("keep") or entry.get("archive"))
                before, after = found.shown(is_quiet), wanted.shown(is_quiet)
                changes.append({"path": str(path), "before": before, "after": after})
                if not check:
                    _make(path, found, wanted)
            seen.add(path)
    return changes


def program(entries: list[Entry]) -> str:
    """For `python -`, with the argument --check or none."""
    return f"{Path(__file__).read_text('utf-8')}\nmain({json.dumps(entries)!a})\n"


def main(entries: str) -> None:
    try:
        print(json.dumps(reconcile(json.loads(entries), "--check" in sys.argv)))
    except OSError as fault:
        sys.exit(f"Cannot write {fault.filename or 'the files'}: {fault.strerror}")


def _wanted(entry: Entry) -> Iterator[tuple[Path, State]]:
    path = Path(entry["path"])
    if entry["kind"] == "no_dead_links":
        yield from (
            (it, State("")) for it in path.rglob(entry["pattern"]) if not os.path.exists(it)
        )
    elif entry["kind"] == "unzipped":
        yield path, State("folder", 0o755)
        yield from _members(path, entry["archive"]) if os.path.exists(entry["archive"]) else ()
    else:
        content = entry["text"].encode(errors="surrogateescape")
        if entry.get("keep") and os.path.isfile(path):
            if path.is_symlink():  # to a file of the user's own
                return
            if re.fullmatch(entry["keep"].encode(), _content(path), re.DOTALL):
                content = _content(path)
        yield path, State(entry["kind"], entry["mode"], content)


def _members(path: Path, archive: str) -> Iterator[tuple[Path, State]]:
    with zipfile.ZipFile(archive) as opened:
        for name in sorted(it for it in opened.namelist() if it.startswith(f"{path.name}/")):
            kind, mode = ("folder", 0o755) if name.endswith("/") else ("file", 0o644)
            yield path.parent / name, State(kind, mode, opened.read(name))


def _found(path: Path, wanted: State) -> State:
    if os.path.islink(path):
        if wanted.kind == "folder" and os.path.isdir(path):
            return wanted  # the user has moved it to another disk
        return State("link", 0, os.fsencode(os.readlink(path)))
    if not os.path.exists(path):
        return State("")
    mode = path.stat().st_mode & 0o777
    return State("folder", mode) if path.is_dir() else State("file", mode, _content(path))


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() and os.access(path, os.R_OK) else b""


def _make(path: Path, found: State, wanted: State) -> None:
    if found.kind == "folder" != wanted.kind:
        shutil.rmtree(path)
    elif found.kind and found.kind != wanted.kind:
        path.unlink()
    if wanted.kind == "folder":
        path.mkdir(wanted.mode, parents=True, exist_ok=True)
    if wanted.kind == "folder" or found._replace(mode=wanted.mode) == wanted:
        path.chmod(wanted.mode)
    elif wanted.kind:
        # Renamed into place, since daemons and commands may be reading the old one.
        (new := path.with_name(f".{path.name}.new")).unlink(missing_ok=True)
        if wanted.kind == "link":
            new.symlink_to(os.fsdecode(wanted.content))
        else:
            new.write_bytes(wanted.content)
            new.chmod(wanted.mode)
        new.replace(path)
