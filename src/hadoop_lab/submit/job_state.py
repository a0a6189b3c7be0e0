"""Tells from a job's source whether it could notice where its input is cut, or what shares its
process. Only plain code passes; any other gets Hadoop's own splits, and a process for each.
"""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

# Nothing in these lasts from one call to the next, or differs from process to process.
_STATELESS_MODULES = re.compile(
    r"(__future__|bisect|collections|dataclasses|fractions|functools|hashlib|heapq|itertools|json"
    r"|math|operator|re|statistics|string|textwrap|typing|unicodedata|urllib\.parse|zlib"
    r"|pydoop\.mapreduce|hadoop_lab\.flow|os\.path\.(basename|dirname|splitext))(\.\w+)*"
)
_ESCAPES = {
    *("open", "input", "eval", "exec", "compile", "breakpoint", "id", "__import__"),
    *("globals", "locals", "vars", "getattr", "setattr", "delattr", "__builtins__"),
}
_CONSTANT_MAKERS = {"compile", "frozenset", "Option", "float", "int", "str"}
# A mapper that uses these knows its split, acts once for each, or has somewhere to keep things.
_TELL_SPLITS_APART = {
    *("close", "input_split", "get_input_split", "job_conf", "get_job_conf", "side"),
    *("get_task_partition", "get_default_work_file", "get_work_path"),
}
_CALLS_IN_INIT = {"__init__", "super", "get_counter", "set_status", *_CONSTANT_MAKERS}
_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


class JobSource:
    """The job's main file, and those of its own that it imports."""

    def __init__(self, main: str, files: Mapping[str, Path]) -> None:
        self.trees: dict[str, ast.Module] = {}
        self._files = files
        self.keeps_nothing_in_its_process = self._read(main)

    def keeps_nothing_between_records(self, components: Iterable[type]) -> bool:
        """Whether objects of these classes treat each record as if it were their only one."""
        definitions = [node for tree in self.trees.values() for node in tree.body]
        unread = {base.__name__ for component in components for base in component.__mro__}
        for node in (node for tree in self.trees.values() for node in ast.walk(tree)):
            if isinstance(node, ast.Constant) and str(node.value).startswith("mapred"):
                return False  # a property, which may be the task's number
            is_renamed = isinstance(node, ast.alias) and node.asname
            if is_renamed or (isinstance(node, ast.Assign) and node in definitions):
                unread |= _names(node)  # it may be reached under another name
        read: set[str] = set()
        while unread:
            read.add(name := unread.pop())
            for node in definitions:
                if getattr(node, "name", None) == name:
                    if not _forgets_each_record(node):
                        return False
                    unread |= _names(node) - read
        return self.keeps_nothing_in_its_process

    def _read(self, name: str) -> bool:
        if name in self.trees:
            return True
        if name not in self._files or not name.endswith(".py"):
            return False
        try:
            tree = self.trees[name] = ast.parse(self._files[name].read_bytes())
        except (SyntaxError, ValueError):
            return False
        return (
            all(map(_is_definition, tree.body))
            and not any(map(_may_keep_state, ast.walk(tree)))
            and all(map(self._is_stateless, _imported(tree)))
        )

    def _is_stateless(self, dotted: str) -> bool:
        top = dotted.partition(".")[0]
        if any(name.partition("/")[0] in (top, f"{top}.py") for name in self._files):
            return self._read(f"{top}.py")
        return bool(_STATELESS_MODULES.fullmatch(dotted))


def _imported(tree: ast.Module) -> Iterator[str]:
    """The full name of each thing that is used from another module."""
    modules = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                modules[alias.asname or top] = alias.name if alias.asname else top
                yield from [alias.name] * (top != "os")
    inner = {node.value for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute | ast.Name) and node not in inner:
            top, dot, rest = ast.unparse(node).partition(".")
            if top in modules and re.fullmatch(r"[\w.]*", rest):
                yield modules[top] + dot + rest


def _is_definition(node: ast.stmt) -> bool:
    """Whether a statement of a module or a class makes nothing that could be changed later."""
    if isinstance(node, ast.ClassDef):
        return not (node.decorator_list or node.keywords) and all(map(_is_definition, node.body))
    if isinstance(node, ast.Assign | ast.AnnAssign | ast.Expr):
        return node.value is None or _is_constant(node.value)
    if isinstance(node, ast.If) and "__main__" in ast.unparse(node.test) and not node.orelse:
        return all(isinstance(inner, ast.Expr) for inner in node.body)
    return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.Pass)


def _is_constant(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        return _called(node) in _CONSTANT_MAKERS
    if isinstance(node, ast.Tuple | ast.BinOp | ast.UnaryOp | ast.Attribute):
        inner = ast.iter_child_nodes(node)
        return all(_is_constant(each) for each in inner if isinstance(each, ast.expr))
    return isinstance(node, ast.Constant | ast.Name)


def _called(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


def _may_keep_state(node: ast.AST) -> bool:
    if isinstance(node, ast.Name):
        return node.id in _ESCAPES
    if isinstance(node, ast.Call):
        return _called(node) == "type" and len(node.args) > 1  # makes a class
    if isinstance(node, ast.Attribute):
        is_stored_elsewhere = not isinstance(node.ctx, ast.Load) and not _is_of_self(node)
        return is_stored_elsewhere or (node.attr.startswith("__") and node.attr != "__init__")
    if isinstance(node, _Function):
        defaults = filter(None, (*node.args.defaults, *node.args.kw_defaults))
        decorators = {ast.unparse(each) for each in getattr(node, "decorator_list", ())}
        return (
            not all(map(_is_constant, defaults))
            or not decorators <= {"staticmethod", "property"}
            or any(isinstance(inner, ast.ClassDef) for inner in ast.walk(node))
        )
    return isinstance(node, ast.Global | ast.Nonlocal)


def _is_of_self(node: ast.Attribute) -> bool:
    return isinstance(node.value, ast.Name) and node.value.id == "self"


def _names(node: ast.AST) -> set[str]:
    fields = ("attr", "id", "name")
    return {getattr(each, f) for each in ast.walk(node) for f in fields if hasattr(each, f)}


def _forgets_each_record(node: ast.stmt) -> bool:
    if _names(node) & _TELL_SPLITS_APART:
        return False
    for function in node.body if isinstance(node, ast.ClassDef) else [node]:
        if isinstance(function, ast.FunctionDef) and function.name == "__init__":
            if not all(map(_is_plain_setup, function.body)):
                return False
        elif any(
            isinstance(each, ast.Attribute) and not isinstance(each.ctx, ast.Load)
            for each in ast.walk(function)
        ):
            return False
    return True


def _is_plain_setup(node: ast.stmt) -> bool:
    if not isinstance(node, ast.Assign | ast.AnnAssign | ast.Expr) or node.value is None:
        return False
    if isinstance(node.value, ast.Call):
        calls = (each for each in ast.walk(node) if isinstance(each, ast.Call))
        return all(_called(call) in _CALLS_IN_INIT for call in calls)
    return _is_constant(node.value)
