import shutil
import sys
import tempfile
import time
from pathlib import Path

import click

from devtools.soak import rounds
from devtools.soak.victim import HLAB, Broken, Victim
from hadoop_lab import output
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.node import web


@click.command()
@click.option("--rounds", "count", default=100, show_default=True)
@click.option("--seed", default=1, show_default=True, help="The first round's; the rest count up.")
@click.option("--kind", type=click.Choice(list(rounds.KINDS)), help="Only rounds of this kind.")
@click.option("--port-offset", type=int, help="By default, a free one.")
def main(count: int, seed: int, kind: str | None, port_offset: int | None) -> None:
    """Kill daemons, the supervisor and hlab itself, and check that nothing is lost."""
    folder, broken = Path(tempfile.mkdtemp(prefix="hlab-soak-")), 0
    victim = Victim(folder / "home", port_offset or free_offset(), Cache().root)
    try:
        victim.run(*victim.up_command)
        rounds.prepare(victim)
        for number in range(seed, seed + count):
            started = time.monotonic()
            try:
                done = f"ok      {rounds.play(victim, number, kind)}"
            except (Broken, *web.ERRORS) as fault:
                broken += 1
                kept = shutil.copytree(victim.home.logs, folder / f"logs-{number}")
                done = f"BROKEN  {fault}\nIts logs: {kept}"
                victim.run(*victim.up_command)
            output.result(f"{number:4} {time.monotonic() - started:4.0f} s  {done}")
        victim.check_files(list(victim.acknowledged))
    finally:
        victim.run(*HLAB, "destroy", "--yes")
    files = len(victim.acknowledged)
    output.result(
        f"{count - broken} passed, {broken} failed\nAll {files} acknowledged files are whole."
    )
    if not broken:
        folder.rmdir()
    sys.exit(bool(broken))


main(prog_name="scripts/soak")
