import shlex
import sys

import click

from hadoop_lab import output
from hadoop_lab.drill import faults, scratch


@click.group()
def command() -> None:
    """Break a scratch cluster, and practise fixing it. Your own cluster is never touched."""


@command.command("list")
def show() -> None:
    """List the drills."""
    output.table(["", ""], ([name, fault.summary] for name, fault in faults.FAULTS.items()))


@command.command()
@click.argument("name", type=click.Choice(list(faults.FAULTS)))
def start(name: str) -> None:
    """Start the scratch cluster if need be, and break it."""
    scratch.start(name)
    home = scratch.cluster().home
    output.result(
        f"{faults.FAULTS[name].story}\n\n"
        f"Open a shell on it:  HLAB_HOME={shlex.quote(str(home.root))} hlab shell\n"
        f"Its pages:           {home.url('namenode')} and {home.url('resourcemanager')}\n"
        "When you are done:   hlab drill check\n"
        "To see the answer:   hlab drill undo"
    )


@command.command()
def check() -> None:
    """Look at the scratch cluster. Exits 0 once it is fixed."""
    name, fault = scratch.in_hand()
    if problem := faults.problem_with(scratch.cluster(), fault):
        output.result(f"Not yet: {problem}")
        sys.exit(1)
    output.result(f"Fixed: {name}.")
    output.progress("Start another drill, or delete the scratch cluster: hlab drill undo --destroy")


@command.command()
@click.option("--destroy", is_flag=True, help="Delete the scratch cluster instead.")
def undo(destroy: bool) -> None:
    """Fix the fault for you, and show one way to have done it."""
    if destroy:
        scratch.destroy()
        output.progress("There is no scratch cluster any more.")
        return
    scratch.undo()
    solution = scratch.in_hand()[1].solution_for(scratch.cluster())
    output.result(f"Fixed. One way to do it:\n    {solution}")
    output.progress("Start another drill, or delete the scratch cluster: hlab drill undo --destroy")
