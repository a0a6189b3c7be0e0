import os
from collections.abc import Callable
from functools import partial

import click

from devtools.lock import classes, conda, engines, hadoop, properties, python
from hadoop_lab.errors import LabError

# Each needs the ones before it.
LOCKS: dict[str, Callable[[], None]] = {
    "python": python.lock,
    "conda": conda.lock,
    **{f"hadoop{it}": partial(hadoop.lock, it) for it in hadoop.RECIPES},
    "hive": engines.lock_hive,
    "pig": engines.lock_pig,
    "properties": properties.lock,
    **{f"classes{it}": partial(classes.lock, it) for it in hadoop.RECIPES},
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(LOCKS)))
def main(names: tuple[str, ...]) -> None:
    """Regenerate the named locks, or all of them."""
    try:
        for name in names or LOCKS:
            LOCKS[name]()
    except LabError as fault:
        raise click.ClickException(str(fault)) from None
    os._exit(0)  # py-rattler can crash at interpreter exit


main(prog_name="scripts/lock")
