"""What shows that a file is Python 2, though Python 3 compiles it."""

import ast
import re
from collections.abc import Iterator

BUILTINS = {
    *("xrange", "raw_input", "unicode", "unichr", "basestring", "long", "reduce", "reload"),
    *("cmp", "file", "execfile", "apply", "StandardError"),
}
MODULES = {
    *("cPickle", "cStringIO", "StringIO", "urlparse", "urllib2", "HTMLParser", "ConfigParser"),
    *("Queue", "sets", "__builtin__"),
}
ATTRIBUTES = re.compile(
    r"sys\.(setdefaultencoding|maxint)|itertools\.(imap|izip|ifilter|izip_longest)"
    r"|string\.(maketrans|letters|lowercase|uppercase|atoi|atof|split|[lr]?strip|lower|upper|join)"
    r"|urllib\.(quote|unquote)(_plus)?"
)
CALLS = re.compile(
    r"(?<!six)\.(iteritems|iterkeys|itervalues|xreadlines)\(\)$|\.has_key\(|\.translate\(None, "
    r"|^codecs\.get(reader|writer)\(.*\)\(sys\.std(in|out)\)$|(sort|sorted)\(.*\bcmp="
)


def is_python_2(tree: ast.Module) -> bool:
    bound, lines = bound_names(tree), _input_lines(tree)
    return any(_is_sign(node, bound, lines) for node in unguarded(tree))


def fails_at_start(tree: ast.Module) -> bool:
    """Whether a statement that always runs is one that Python 3 cannot."""
    simple = ast.Expr | ast.Import | ast.ImportFrom
    bound = bound_names(tree)
    statements = (statement for statement in tree.body if isinstance(statement, simple))
    return any(
        _is_sign(node, bound, set())
        for statement in statements
        for node in unguarded(statement)
        if not isinstance(node, ast.Call | ast.Import | ast.ImportFrom)
    )


def unguarded(node: ast.AST) -> Iterator[ast.AST]:
    """All nodes, apart from code that is written to run on both Pythons."""
    if isinstance(node, ast.If | ast.IfExp):
        if re.search(r"version|(?i:py[23])|hasattr", ast.unparse(node.test)):
            return
    elif isinstance(node, ast.Try):
        caught = " ".join(ast.unparse(it.type) for it in node.handlers if it.type)
        if re.search("ImportError|NameError|ModuleNotFoundError", caught):
            return
    yield node
    for child in ast.iter_child_nodes(node):
        yield from unguarded(child)


def _is_sign(node: ast.AST, bound: set[str], lines: set[str]) -> bool:
    match node:
        case ast.Name(id=name):
            return name in BUILTINS - bound
        case ast.Import(names=names):
            return any(alias.name in MODULES for alias in names)
        case ast.ImportFrom(module=module, names=names):
            imported = (f"{module}.{alias.name}" for alias in names)
            return module in MODULES or any(map(ATTRIBUTES.fullmatch, imported))
        case ast.Attribute(value=ast.Name(id=owner), attr=name):
            return owner in bound and bool(ATTRIBUTES.fullmatch(f"{owner}.{name}"))
        case ast.BinOp(left=ast.Name(id="print") | ast.Call(func=ast.Name(id="print"))):
            return True
        case ast.Call(func=ast.Attribute(value=text, attr="decode")):
            start = re.sub(r"(\.(r?strip|lower)\(.*\))+$", "", ast.unparse(text))
            return start in lines
        case ast.Call(func=ast.Attribute(value=iterator, attr="next"), args=[]):
            return "csv" in bound or ast.unparse(iterator) == "sys.stdin"
        case ast.Call():
            return bool(CALLS.search(ast.unparse(node)))
    return False


def _input_lines(tree: ast.Module) -> set[str]:
    """The expressions that are a line of input, which Python 2 gave as bytes."""
    text = ast.unparse(tree)
    names = set(re.findall(r"\bfor (\w+) in sys\.stdin(?::|\.readlines\(\))", text))
    return names if "raw_values" in text else names | {"context.value", "ctx.value"}


def bound_names(tree: ast.Module) -> set[str]:
    """The names that the file defines. Of a module's name, only an import counts."""
    names, imported = set(), set()
    for node in ast.walk(tree):
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store())
                | ast.arg(arg=name)
                | ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
            ):
                names.add(name)
            case ast.alias():
                imported.add(node.asname or node.name)
    return imported | (BUILTINS if "*" in imported else names & BUILTINS)
