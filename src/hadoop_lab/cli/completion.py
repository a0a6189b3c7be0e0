import os

import click

from hadoop_lab import output

SHELLS = ("bash", "zsh", "fish")


@click.command()
@click.argument("shell", required=False, type=click.Choice(SHELLS))
def command(shell: str | None) -> None:
    """Print the lines that make Tab complete hlab. Use: eval "$(hlab completion)"."""
    from click.shell_completion import get_completion_class

    own = os.path.basename(os.environ.get("SHELL", ""))
    completer = get_completion_class(shell or (own if own in SHELLS else "bash"))
    assert completer
    root = click.get_current_context().find_root().command
    output.result(completer(root, {}, "hlab", "_HLAB_COMPLETE").source())
