"""Tells whether a script or job is Python 2, as the classic examples are, and names the cure."""

import contextlib
import difflib
import re
import shlex
import traceback
from collections.abc import Iterator, Sequence
from importlib.util import decode_source
from itertools import zip_longest
from pathlib import Path

from hadoop_lab.conversion import compile_error, convert, is_old, parse, signs

SHOWN_CHANGES = 10
IMPORT = re.compile(rb"^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+([\w., \t]+)", re.MULTILINE)


def advice(*sources: Path) -> str:
    """The whole cure for these files and the modules that they import; empty for Python 3."""
    paragraphs, old_files = [], []
    for file in with_helpers(sources):
        if new := converted(file):
            changes = _changes(decode_source(file.read_bytes()), new)
            more = len(changes) - SHOWN_CHANGES
            paragraphs += [f"{file} is Python 2, and jobs run on Python 3. Change these lines:"]
            paragraphs += changes[:SHOWN_CHANGES] + [f"  and {more} more"] * (more > 0)
            old_files.append(str(file))
    if not old_files:
        return ""
    return "\n".join([*paragraphs, f"To change them all: hlab convert {shlex.join(old_files)}"])


def faults(scripts: Sequence[Path]) -> list[str]:
    """Why these scripts are sure to fail. One that only looks like Python 2 may yet work."""
    found, needs_advice = [], False
    for file in with_helpers(scripts):
        source = file.read_bytes()
        if not (error := compile_error(source, str(file))):
            needs_advice |= file in scripts and signs.fails_at_start(parse(source))
        elif file in scripts and not converted(file):
            reason = "".join(traceback.format_exception_only(error)).rstrip()
            found.append(f"{file} does not compile:\n{reason}")
        else:
            needs_advice |= bool(converted(file))
    return [*found, cure] if needs_advice and (cure := advice(*scripts)) else found


def converted(file: Path) -> str | None:
    """Its text as Python 3, if it is Python 2."""
    try:
        old = decode_source(file.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return None
    new = convert(old) if is_old(old) else None
    return new if new != old else None


def with_helpers(sources: Sequence[Path]) -> list[Path]:
    """The files, and the modules beside them that they import. Python 2 has no ast to ask."""
    found = list(dict.fromkeys(sources))
    for file in found:  # which grows
        with contextlib.suppress(OSError):
            for module in _imported(file.read_bytes()):
                for folder in dict.fromkeys([file.parent, *(it.parent for it in sources)]):
                    paths = (folder / f"{module}.py", folder / module / "__init__.py")
                    found += [path for path in paths if path.is_file() and path not in found]
    return found


def _imported(source: bytes) -> Iterator[str]:
    for package, names in IMPORT.findall(source):
        for name in names.decode().replace(",", " ").split():
            parts = [part for part in f"{package.decode()}.{name}".split(".") if part]
            yield from ("/".join(parts[:n]) for n in range(1, len(parts) + 1))


def _changes(old: str, new: str) -> list[str]:
    """Each changed line, before and after."""
    before, after = ([line.strip() for line in text.split("\n")] for text in (old, new))
    changes = []
    if "\t" in "".join(re.findall(r"^\s*", old, re.MULTILINE)):
        changes.append("  each tab that indents a line: write spaces, up to a multiple of 8")
    for kind, i, i_end, j, j_end in difflib.SequenceMatcher(None, before, after).get_opcodes():
        if kind == "equal":
            continue
        for n, (was, now) in enumerate(zip_longest(before[i:i_end], after[j:j_end]), i + 1):
            label = f"  line {n}:"
            fix = f"{'write:':>{len(label)}} {now}" if now else "    (delete it)"
            changes += [f"{label} {was or '(a new line)'}\n{fix}"] * bool(was or now)
    return sorted(changes, key=lambda change: "(a new line)" in change)
