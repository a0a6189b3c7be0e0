"""Pydoop 1's names, which Python 2 jobs use and Pydoop 2 dropped."""

import re

METHODS = re.compile(
    r"\.(getInput(?:Key|Values?|Split)|getJobConf|getCounter|incrementCounter|setStatus"
    r"|get(?:Int|Float)|getProgress)\("
)
IMPORT = re.compile(r"^from pydoop\.pipes import (\*|[\w, ]+)", re.MULTILINE)
# The loop's header, and its body: the lines that are blank or indented further.
VALUES_LOOP = re.compile(
    r"^( *)while \(?(\w+)\.nextValue\(\)\)? *:(.*\n(?:(?:\1 .*)?\n)*)", re.MULTILINE
)
COMPONENTS = ("Mapper", "Reducer", "Combiner", "Partitioner", "RecordReader", "RecordWriter")


def is_used(source: str) -> bool:
    return "pydoop" in source and bool(METHODS.search(source) or IMPORT.search(source))


def rewrite(source: str) -> str:
    if not is_used(source):
        return source
    source = VALUES_LOOP.sub(_loop, IMPORT.sub(_imports, source))
    source = METHODS.sub(lambda call: re.sub("[A-Z]", r"_\g<0>", call[0]).lower(), source)
    return re.sub(r"\brunTask\b", "run_task", source)


def _imports(statement: re.Match[str]) -> str:
    names = re.findall(r"\w+", statement[1]) or [*COMPONENTS, "Factory", "runTask"]
    modules = {
        "api": [name for name in names if name in COMPONENTS],
        "pipes": [name for name in names if name not in COMPONENTS],
    }
    return "\n".join(
        f"from pydoop.mapreduce.{module} import {', '.join(its)}"
        for module, its in modules.items()
        if its
    )


def _loop(loop: re.Match[str]) -> str:
    indent, context, body = loop.groups()
    body = body.replace(f"{context}.getInputValue()", "next_value")
    return f"{indent}for next_value in {context}.values:{body}"
