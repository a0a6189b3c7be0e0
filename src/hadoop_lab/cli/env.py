import json
import os
import re
import shlex
import sys
from collections.abc import Callable

import click

from hadoop_lab import output
from hadoop_lab.cluster.plan.home import Home


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the variables as JSON, for programs.")
def command(as_json: bool) -> None:
    """Print the shell lines that put Hadoop on PATH. Use: eval "$(hlab env)".

    On Windows they are for PowerShell: hlab env | Invoke-Expression
    """
    home = Home()
    if as_json:
        output.result(json.dumps(home.environment(), indent=2))
        return
    quote: Callable[[str], str]
    if sys.platform == "win32":
        quote, line, path = _for_powershell, "$env:{} = {}", '{} + ";$env:PATH;" + {}'
    else:
        quote, line, path = shlex.quote, "export {}={}", '{}:"$PATH":{}'
    exports = {name: quote(value) for name, value in home.environment().items()}
    # PATH is extended, not replaced, so that the lines can be saved in ~/.bashrc.
    first, last = os.pathsep.join(home.tool_folders), str(home.hlab.parent)
    exports["PATH"] = path.format(quote(first), quote(last))
    output.result("\n".join(line.format(*export) for export in exports.items()))


def _for_powershell(text: str) -> str:
    """In ASCII, since PowerShell reads a pipe in the console's code page."""

    def escaped(found: re.Match[str]) -> str:
        units = found[0].encode("utf-16-be").hex(" ", 2).split()
        return "".join(f"$([char]0x{unit})" for unit in units)

    return '"' + re.sub(r'[^ -~]|["$`]', escaped, text) + '"'
