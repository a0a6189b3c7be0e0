"""Rewrites Python 2 as Python 3: lib2to3, and then what it leaves."""

import ast
import io
import re
import tokenize
import warnings

from hadoop_lab.conversion import leftovers, old_pydoop, signs

# import: a job's files lie side by side, in no package. input: nobody means Python 2's eval.
# next and reload are among the leftovers.
SKIPPED_FIXERS = ("fix_import", "fix_input", "fix_next", "fix_reload")
MEANS_TRUE_DIVISION = re.compile(r"from __future__ import .*division|\A#!.*python3|\bf[\"'].*\{")
# Python 3 would read these as expressions.
PRINT_STATEMENT = re.compile(r"\bprint\s*>>|^\s*print\s*$|\bprint\s*\([^()]*\)\s*%", re.MULTILINE)


def convert(source: str) -> str | None:
    """None if it would still not compile."""
    text = _with_spaces(source.removesuffix("\n") + "\n")
    for has_print_function in (not PRINT_STATEMENT.search(text), False):
        new = _lib2to3(text, has_print_function)
        if new is not None and not compile_error(new):
            floors = not MEANS_TRUE_DIVISION.search(text)
            new = old_pydoop.rewrite(leftovers.rewrite(new, parse(new), floors=floors))
            return re.sub(r"\A(#!.*python)2[\d.]*", r"\g<1>3", new)
    return None


def is_old(source: str) -> bool:
    """Whether converting is worth a try."""
    return (
        bool(compile_error(source))
        or signs.is_python_2(parse(source))
        or old_pydoop.is_used(source)
    )


def parse(source: bytes | str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


def compile_error(source: bytes | str, name: str = "") -> Exception | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        return error
    return None


def _with_spaces(source: str) -> str:
    """Python 2 took a tab as far as the next multiple of 8. Tabs inside strings are data."""
    in_strings: set[int] = set()
    try:
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.STRING:
                in_strings.update(range(token.start[0] + 1, token.end[0] + 1))
    except (tokenize.TokenError, SyntaxError):
        return source
    return "\n".join(
        line if number in in_strings else re.sub(r"^[ \t]+", lambda it: it[0].expandtabs(8), line)
        for number, line in enumerate(source.split("\n"), 1)
    )


def _lib2to3(source: str, has_print_function: bool) -> str | None:
    with warnings.catch_warnings(action="ignore"):  # deprecated, but the jobs' Python is locked
        from lib2to3 import refactor
        from lib2to3.pgen2.parse import ParseError
        from lib2to3.pgen2.tokenize import TokenError

        fixers = refactor.get_fixers_from_package("lib2to3.fixes")
        tool = refactor.RefactoringTool(
            [name for name in fixers if not name.endswith(SKIPPED_FIXERS)],
            {"print_function": has_print_function},
        )
    tool.logger.disabled = True
    try:
        return str(tool.refactor_string(source, ""))
    except (ParseError, TokenError, SyntaxError, ValueError):
        return None
