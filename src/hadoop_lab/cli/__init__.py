"""The hlab command. Each verb is a module here with a `command`, imported only when it is used."""

import importlib
import os
import sys

import click

from hadoop_lab import output
from hadoop_lab.errors import LabError


class Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        files = os.listdir(os.path.dirname(__file__))
        return sorted(name.removesuffix(".py") for name in files if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command


@click.group(cls=Verbs, context_settings={"help_option_names": ["-h", "--help"]})
def hlab() -> None:
    """Run real Hadoop on this machine. Start with `hlab up`."""


def main() -> None:
    try:
        hlab(prog_name="hlab")
    except LabError as fault:
        output.error(str(fault))
        sys.exit(fault.exit_code)
