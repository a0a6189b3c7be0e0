"""Rewrites what lib2to3 leaves: bytes for text, the string module, cmp and division."""

import ast
import itertools
import re
from collections.abc import Iterator

from hadoop_lab.conversion import signs

DELETED = re.compile(r"(\w+\.)?reload\(sys\)|sys\.setdefaultencoding\(.*\)")
GONE = "\0"  # marks a deleted statement, so that its line can go too
UTF_8 = re.compile(r"'utf[-_]?8'|", re.IGNORECASE)
# Functions that take or give bytes in Python 3 too.
OF_BYTES = re.compile(r"\b(md5|sha\d+|crc32|adler32|\w*b64\w+|\w*compress|\w*hexlify|urlopen)\b")
STRING_CONSTANTS = ("letters", "lowercase", "uppercase")
STRING_METHODS = (
    *("split", "strip", "lstrip", "rstrip", "lower", "upper", "replace", "find", "count"),
)
HELPERS = {
    "cmp": "def cmp(a, b):\n    return (a > b) - (a < b)\n\n\n",
    "cmp_to_key": "from functools import cmp_to_key\n",
    "py2_div": (
        'def py2_div(a, b):\n    """Python 2\'s /, which rounds down for two whole numbers."""\n'
        "    return a // b if isinstance(a, int) and isinstance(b, int) else a / b\n\n\n"
    ),
}


def rewrite(source: str, tree: ast.Module, *, floors: bool) -> str:
    """`floors` says that / is Python 2's."""
    return _Rewriter(source, tree, floors).whole()


class _Rewriter:
    """Replaces the text of single nodes, so that comments and layout stay."""

    def __init__(self, source: str, tree: ast.Module, floors: bool) -> None:
        self.source, self.tree, self.floors = source.encode(), tree, floors
        lengths = map(len, self.source.splitlines(keepends=True))
        self.line_starts = [0, 0, *itertools.accumulate(lengths)]
        self.parents = {kid: it for it in ast.walk(tree) for kid in ast.iter_child_nodes(it)}
        self.unguarded = set(signs.unguarded(tree))
        self.bound = signs.bound_names(tree)
        self.helpers: set[str] = set()

    def whole(self) -> str:
        body = self.tree.body
        leading = list(itertools.takewhile(_is_heading, body))
        rest = body[len(leading) :]
        first = rest and [*getattr(rest[0], "decorator_list", []), rest[0]][0]
        cut = self.line_starts[first.lineno] if first else len(self.source)
        if leading:
            cut = self.line_starts[(leading[-1].end_lineno or 0) + 1]
        head = self._spliced(0, cut, self.tree)
        tail = self._spliced(cut, len(self.source), self.tree)
        added = "".join(HELPERS[name] for name in HELPERS if name in self.helpers)
        text = f"{head}\n\n{added}{tail.lstrip(chr(10))}" if added else head + tail
        return re.sub(rf"(?m)^[ \t]*({GONE}[ ;]*)+\n", "", text).replace(GONE, "pass")

    def text(self, node: ast.AST) -> str:
        new = self._replacement(node)
        return self._spliced(*self._span(node), node) if new is None else new

    def _operand(self, node: ast.AST) -> str:
        is_atom = isinstance(node, ast.Name | ast.Attribute | ast.Call | ast.Subscript)
        return self.text(node) if is_atom else f"({self.text(node)})"

    def _span(self, node: ast.AST) -> tuple[int, int]:
        at = vars(node)
        return (
            self.line_starts[at["lineno"]] + at["col_offset"],
            self.line_starts[at["end_lineno"]] + at["end_col_offset"],
        )

    def _spliced(self, start: int, end: int, node: ast.AST) -> str:
        pieces = []
        for (first, last), new in sorted(self._edits(node)):
            if start <= first < end:
                pieces += [self.source[start:first].decode(), new]
                start = last
        return "".join([*pieces, self.source[start:end].decode()])

    def _edits(self, node: ast.AST) -> Iterator[tuple[tuple[int, int], str]]:
        for child in ast.iter_child_nodes(node):
            if child in self.unguarded and not isinstance(child, ast.JoinedStr):
                if (new := self._replacement(child)) is None:
                    yield from self._edits(child)
                else:
                    yield self._span(child), new

    def _ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def _replacement(self, node: ast.AST) -> str | None:
        match node:
            case ast.Expr(value=ast.Call()) if _is_deleted(node):
                siblings = getattr(self.parents[node], "body", [])
                is_needed = node not in siblings or all(map(_is_deleted, siblings))
                return "pass" if is_needed else GONE
            case ast.FunctionDef(name="next") if self._is_in_own_iterator(node):
                return self._spliced(*self._span(node), node).replace("next", "__next__", 1)
            case ast.Call(func=ast.Attribute(value=iterator, attr="next"), args=[]):
                return f"next({self.text(iterator)})"
            case ast.ImportFrom(module="sets"):
                return "Set, ImmutableSet = set, frozenset"
            case ast.Name(id="file") if "file" not in self.bound:
                return "open"
            case ast.Name(id="cmp") if "cmp" not in self.bound:
                self.helpers.add("cmp")
            case ast.Attribute(value=ast.Name(id="string"), attr=name) if name in STRING_CONSTANTS:
                return f"string.ascii_{name}"
            case ast.BinOp(op=ast.Div()) if self.floors:
                return self._division(node.left, node.right)
            case ast.AugAssign(op=ast.Div()) if self.floors:
                new = self._division(node.target, node.value)
                return new and f"{self.text(node.target)} = {new}"
            case ast.Call():
                return self._text_call(node) or self._string_call(node) or self._sort_call(node)
        return None

    def _is_in_own_iterator(self, node: ast.AST) -> bool:
        """Pydoop calls a RecordReader's next() by that name."""
        owner = self.parents[node]
        return isinstance(owner, ast.ClassDef) and not any(
            "Reader" in ast.unparse(base) for base in owner.bases
        )

    def _division(self, left: ast.expr, right: ast.expr) -> str | None:
        sides = ast.unparse(left), ast.unparse(right)
        if any(re.fullmatch(r"float\(.*\)|(.* \* )?[\d.]*\.\d*( \* .*)?", it) for it in sides):
            return None
        self.helpers.add("py2_div")
        return f"py2_div({self.text(left)}, {self.text(right)})"

    def _text_call(self, call: ast.Call) -> str | None:
        """Python 3 reads and prints text, where Python 2 had bytes to decode and encode."""
        match call:
            case ast.Call(
                func=ast.Call(func=ast.Attribute(attr="getreader" | "getwriter")), args=[stream]
            ) if re.fullmatch(r"sys\.std\w+", name := ast.unparse(stream)):
                return f"{self.text(call.func)}({name}.buffer)"
            case ast.Call(
                func=ast.Name(id="open" | "file"), args=[path, ast.Constant(value="rb" | "rU")]
            ) if "pickle" not in self.bound:
                return f"open({self.text(path)})"
            case ast.Call(func=ast.Attribute(value=text, attr="encode" | "decode" as verb)):
                arguments: list[ast.AST] = [*call.args, *call.keywords]
            case ast.Call(func=ast.Name(id="str"), args=[text, *rest]) if rest or call.keywords:
                verb, arguments = "decode", [*rest, *call.keywords]
            case _:
                return None
        around = (it.func for it in self._ancestors(call) if isinstance(it, ast.Call))
        makers = [text] if verb == "decode" else around
        if any(OF_BYTES.search(ast.unparse(it)) for it in makers) or self._is_round_trip(call):
            return None
        if not all(isinstance(getattr(it, "value", it), str | ast.Constant) for it in arguments):
            return None  # a JSON decoder's, or another object's own method
        given = ", ".join(map(ast.unparse, arguments))
        if UTF_8.fullmatch(given):
            return self._operand(text)
        if verb == "encode":
            encoding = ast.unparse(call.args[0]) if call.args else ""
            return f"{self._operand(text)}.encode({given}).decode({encoding})"
        given = (
            given if "'" in given.partition(",")[0].partition("errors")[0] else f"'ascii', {given}"
        )
        return f"{self._operand(text)}.encode('utf-8', 'surrogateescape').decode({given})"

    def _is_round_trip(self, call: ast.Call) -> bool:
        """x.encode(...).decode(...) means the same in both."""
        inner = isinstance(call.func, ast.Attribute) and call.func.value
        is_outer = isinstance(inner, ast.Call) and getattr(inner.func, "attr", "") == "encode"
        return is_outer or getattr(self.parents[call], "attr", "") == "decode"

    def _string_call(self, call: ast.Call) -> str | None:
        if call.keywords or not isinstance(call.func, ast.Attribute):
            return None
        name, owner = call.func.attr, ast.unparse(call.func.value)
        is_function = owner == "string" and "string" in self.bound
        if not is_function and (name, len(call.args)) != ("translate", 2):
            return None
        words = [self.text(argument) for argument in call.args]
        if name == "translate" and not is_function:
            table = "" if words[0] == "None" else f"**{words[0]}, "
            deleting = f"str.maketrans('', '', {words[1]})"
            table = f"{{{table}**{deleting}}}" if table else deleting
            return f"{self._operand(call.func.value)}.translate({table})"
        if name in STRING_METHODS and words:
            return f"{self._operand(call.args[0])}.{name}({', '.join(words[1:])})"
        if name == "join" and words:
            return f"{self._operand(call.args[1]) if words[1:] else repr(' ')}.join({words[0]})"
        new = {"maketrans": "str.maketrans", "atoi": "int", "atol": "int", "atof": "float"}
        return f"{new[name]}({', '.join(words)})" if name in new else None

    def _sort_call(self, call: ast.Call) -> str | None:
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
        if (own := {"sorted": 1, "sort": 0}.get(str(name))) is None:
            return None
        named = {keyword.arg: keyword.value for keyword in call.keywords}
        named |= dict(zip(("cmp", "key", "reverse"), call.args[own:], strict=False))
        if (
            "cmp" not in named
            or None in named
            or ast.unparse(call.func).startswith(("np.", "numpy"))
        ):
            return None
        self.helpers.add("cmp_to_key")
        key = f"cmp_to_key({self.text(named.pop('cmp'))})"
        if "key" in named:
            key = f"lambda item: {key}({self._operand(named.pop('key'))}(item))"
        words = [*map(self.text, call.args[:own]), f"key={key}"]
        words += [f"{keyword}={self.text(value)}" for keyword, value in named.items()]
        return f"{self.text(call.func)}({', '.join(words)})"


def _is_heading(statement: ast.stmt) -> bool:
    """A docstring or an import."""
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or isinstance(statement, ast.Import | ast.ImportFrom)


def _is_deleted(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Expr) and bool(DELETED.fullmatch(ast.unparse(statement)))
