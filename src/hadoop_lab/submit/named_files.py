"""The files that a job's source imports, names or searches for."""

import ast
import functools
import re
from pathlib import Path
from typing import NamedTuple

_SEARCHES = {"glob", "iglob", "rglob"}
_LISTINGS = {"listdir", "scandir", "walk", "iterdir"}
_PROBES = {"exists", "isfile", "isdir", "is_file", "is_dir", "stat", "suppress"}
_OWN_FOLDER = re.compile(r"^$|'\./?'|__file__|cwd|curdir|Path\(\)|sys\.path|sys\.argv")


class Mentions(NamedTuple):
    names: set[str]
    patterns: set[str]  # globs
    probes: bool  # whether a missing file could go unnoticed


@functools.cache
def in_source(source: Path) -> Mentions:
    try:
        nodes = list(ast.walk(ast.parse(source.read_bytes())))
    except (SyntaxError, ValueError):
        return Mentions(set(), set(), False)  # loading the job reports it
    calls = [(_name(node.func), node) for node in nodes if isinstance(node, ast.Call)]
    called = {name for name, _ in calls}
    used = {_name(node) for node in nodes if isinstance(node, ast.expr)}
    names: set[str] = set()
    patterns = set()
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            modules = [getattr(node, "module", None) or alias.name for alias in node.names]
            for top in (module.split(".")[0] for module in modules):
                names |= {top, f"{top}.py"}
        elif isinstance(node, ast.expr) and 0 < len(text := _text(node)) < 256 and "\n" not in text:
            names |= {text, f"{text}.py"}
            # A pattern such as *.txt is too wide to go by, unless the code does search.
            is_specific = not isinstance(node, ast.Constant) and len(text.strip("*./")) > 4
            is_searched = called & _SEARCHES and text.strip("*./")
            if re.search(r"[*?[]", text) and (is_specific or is_searched):
                patterns |= {text, f"**/{text}"} if "rglob" in called else {text}
    assigned = {
        ast.unparse(target): ast.unparse(node.value)
        for node in nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
    }
    if any(_lists_own_folder(name, call, assigned) for name, call in calls):
        patterns.add("*")
    has_handler = any(isinstance(node, ast.Try) for node in nodes) and called & {
        "open",
        "read_text",
    }
    return Mentions(names, patterns, bool(used & _PROBES or has_handler))


def _name(node: ast.expr) -> str:
    return getattr(node, "attr", None) or getattr(node, "id", "")


def _text(node: ast.expr) -> str:
    """The string that an expression builds, with * for what is known only when it runs."""
    if isinstance(node, ast.Constant):
        return node.value if isinstance(node.value, str) else ""
    if isinstance(node, ast.JoinedStr):
        return "".join(_text(part) or "*" for part in node.values)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        left, right = _text(node.left), _text(node.right)
        return (left or "*") + (right or "*") if left or right else ""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod):
        return re.sub(r"%[^a-z]*[a-z]", "*", _text(node.left))
    if isinstance(node, ast.Call) and _name(node.func) == "format":
        return re.sub(r"\{.*?\}", "*", _text(getattr(node.func, "value", node.func)))
    return ""


def _lists_own_folder(name: str, call: ast.Call, assigned: dict[str, str]) -> bool:
    if "hdfs" in ast.unparse(call.func):
        return False
    arguments = [ast.unparse(each) for each in call.args]
    if name in _SEARCHES:
        return any(re.search(r"'(\./|/)?\*(\.\*|\*/\*|\*)?'", each) for each in arguments)
    if name not in _LISTINGS:
        return False
    folder = (
        ast.unparse(getattr(call.func, "value", call)) if name == "iterdir" else "".join(arguments)
    )
    folder = assigned.get(folder, folder)
    return bool(_OWN_FOLDER.search(folder)) and not re.search(r"'[^'.][^']*'", folder)
