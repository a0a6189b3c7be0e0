import shlex

import click

from hadoop_lab import output
from hadoop_lab.cluster.plan.home import Home


@click.command()
def command() -> None:
    """Print the shell lines that put Hadoop on PATH. Use: eval "$(hlab env)"."""
    home = Home()
    # PATH is extended, not replaced, so that the lines can be saved in ~/.bashrc.
    exports = {name: shlex.quote(value) for name, value in home.environment().items()}
    first, last = (
        shlex.quote(":".join(home.present_tool_folders)),
        shlex.quote(str(home.hlab.parent)),
    )
    exports["PATH"] = f'{first}:"$PATH":{last}'
    output.result("\n".join(f"export {name}={value}" for name, value in exports.items()))
