"""Where every launcher arrives on a machine that is not a node."""

import os
import sys

from hadoop_lab import output
from hadoop_lab.commands import table
from hadoop_lab.commands.remote import hadoop, tools
from hadoop_lab.commands.remote.call import Call, Client
from hadoop_lab.errors import LabError


def main(client: Client, script: str) -> None:
    os.environ["HLAB_HOME"] = str(client.home.root)
    try:
        sys.exit(_run(client, script, sys.argv[1:]))
    except LabError as fault:
        output.error(str(fault))
        sys.exit(fault.exit_code)
    except OSError as fault:
        output.error(str(fault))
        sys.exit(1)


def _run(client: Client, script: str, arguments: list[str]) -> int:
    if script in table.SCRIPTS:
        return hadoop.run(Call(client), script, arguments)
    if script.endswith(".sh"):
        from hadoop_lab.commands import sbin

        sbin.run(client.home, script, arguments)
        return 0
    if script.startswith("pydoop"):
        from hadoop_lab.submit import pydoop_cli

        sys.argv = [script, *arguments]
        pydoop_cli.main()
        return 0
    if script == "jupyter":
        from hadoop_lab.commands.remote import jupyter

        return jupyter.run(client, arguments)
    from hadoop_lab.submit.request import SUBMITTER

    if script == "python" and arguments[: len(SUBMITTER)] == SUBMITTER:
        from hadoop_lab.commands.remote import jobs

        return jobs.run(Call(client), *arguments[len(SUBMITTER) :])
    return tools.run(Call(client), script, arguments)
