import contextlib
import shutil
import sys
import tempfile
import time
from pathlib import Path

import click

from devtools import release
from devtools.machines import Machines
from devtools.soak import failovers, rounds
from devtools.soak.victim import HLAB, Broken, Victim
from hadoop_lab import output
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.install import bundle
from hadoop_lab.cluster.node import web

TABLES = (rounds.KINDS, failovers.KINDS, failovers.ON_HOSTS)


@click.command()
@click.option("--rounds", "count", default=100, show_default=True)
@click.option("--seed", default=1, show_default=True, help="The first round's; the rest count up.")
@click.option(
    "--kind",
    type=click.Choice([it for kinds in TABLES for it in kinds]),
    help="Only rounds of this kind.",
)
@click.option("--ha", is_flag=True, help="Failovers, on a highly available cluster.")
@click.option("--port-offset", type=int, help="By default, a free one.")
def main(count: int, seed: int, kind: str | None, ha: bool, port_offset: int | None) -> None:
    """Kill daemons, the supervisor and hlab itself, and check that nothing is lost.

    The kind "partition" makes three SSH hosts out of namespaces, which takes root.
    """
    kinds = next((it for it in TABLES if kind in it), failovers.KINDS if ha else rounds.KINDS)
    folder = Path(tempfile.mkdtemp(prefix="hlab-soak-"))
    options, machines = ["--ha", "--memory=5g"] * (kinds is not rounds.KINDS), None
    with contextlib.ExitStack() as made:
        if kinds is failovers.ON_HOSTS:
            bundle.ensure(Cache(release=release.CHOSEN))  # the hosts have no route to the mirrors
            place = Path(made.enter_context(tempfile.TemporaryDirectory(prefix="hlab-hosts-")))
            machines = made.enter_context(Machines(place, ["master", "master2", "worker1"]))
            options += ["-i", str(machines.inventory(["worker1"], ["master", "master2"]))]
            machines.enter()
        offset = port_offset or free_offset()
        victim = Victim(folder / "home", offset, Cache().root, options, machines)
        broken = _play(victim, range(seed, seed + count), kind, kinds)
    if not broken:
        folder.rmdir()
    sys.exit(bool(broken))


def _play(victim: Victim, seeds: range, kind: str | None, kinds: rounds.Kinds) -> int:
    """Returns how many rounds were broken."""
    folder, broken = victim.root.parent, 0
    try:
        victim.run(*victim.up_command)
        rounds.prepare(victim)
        for number in seeds:
            started = time.monotonic()
            try:
                done = f"ok      {rounds.play(victim, number, kind, kinds)}"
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
        f"{len(seeds) - broken} passed, {broken} failed\nAll {files} acknowledged files are whole."
    )
    return broken


main(prog_name="scripts/soak")
