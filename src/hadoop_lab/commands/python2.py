"""Checks a script before it is submitted. The classic Streaming examples are Python 2."""

import difflib
import importlib.util
import shlex
import traceback
import warnings
from itertools import zip_longest
from pathlib import Path

# Those whose Python 2 form fails on Python 3; the others would only add noise.
FIXERS = (
    *("print", "except", "raise", "exec", "ne", "repr", "numliterals", "tuple_params", "unicode"),
    *("xrange", "raw_input", "has_key", "dict", "long", "basestring", "reduce", "imports"),
    *("itertools", "itertools_imports", "renames"),
)
SHOWN_CHANGES = 10
# What is left of Python 2 in a script that compiles, by the words of its error.
ADVICE = {
    "name 'xrange'": "range",
    "name 'raw_input'": "input",
    "name 'unicode'": "str",
    "name 'basestring'": "str",
    "name 'long'": "int",
    "name 'reduce'": "functools.reduce",
    "attribute 'iteritems'": ".items()",
    "attribute 'itervalues'": ".values()",
    "attribute 'iterkeys'": ".keys()",
    "attribute 'has_key'": "key in mapping",
    "attribute 'maxint'": "sys.maxsize",
}


def fault(script: Path) -> str | None:
    """Why Python 3 cannot compile this file, if it cannot."""
    source = script.read_bytes()
    if not (error := _compile_error(source, script)):
        return None
    if changes := _changes(source, script):
        return (
            f"{script} is Python 2, and jobs run on Python 3. Change these lines:\n"
            + "\n".join(changes[:SHOWN_CHANGES])
            + f"\nTo change them all: python -W ignore -m lib2to3 -w {shlex.quote(str(script))}"
        )
    return f"{script} does not compile:\n{''.join(traceback.format_exception_only(error)).rstrip()}"


def advice(failure: str) -> str | None:
    last_line = failure.rpartition("\n")[2]
    found = (new for old, new in ADVICE.items() if old in last_line)
    return next((f"That name is Python 2's. In Python 3, write: {new}" for new in found), None)


def _compile_error(source: bytes | str, script: Path) -> Exception | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, str(script), "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        return error
    return None


def _changes(source: bytes, script: Path) -> list[str]:
    """Each changed line, before and after, provided that the changes make the script compile."""
    with warnings.catch_warnings(action="ignore"):  # deprecated, but the jobs' Python is locked
        from lib2to3.pgen2 import parse, tokenize
        from lib2to3.refactor import RefactoringTool

        tool = RefactoringTool([f"lib2to3.fixes.fix_{name}" for name in FIXERS])
    tool.logger.disabled = True
    try:
        old = importlib.util.decode_source(source) + "\n"
        new = str(tool.refactor_string(old, str(script)))
    except (parse.ParseError, tokenize.TokenError, SyntaxError, ValueError):
        return []
    if _compile_error(new, script):
        return []
    before, after = old.split("\n"), new.split("\n")
    changes = []
    for kind, i, i_end, j, j_end in difflib.SequenceMatcher(None, before, after).get_opcodes():
        if kind == "equal":
            continue
        for n, (was, now) in enumerate(zip_longest(before[i:i_end], after[j:j_end]), i + 1):
            label = f"  line {n}:"
            fix = f"{'write:':>{len(label)}} {now.strip()}" if now else "    (delete it)"
            changes.append(f"{label} {(was or '(a new line)').strip()}\n{fix}")
    return changes
