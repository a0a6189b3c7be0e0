"""The node's steps, as the Ansible roles call them. Each prints "changed" or "ok"."""

import sys
from pathlib import Path

import click

from hadoop_lab import output
from hadoop_lab.cluster.home import Home
from hadoop_lab.cluster.locking import exclusive
from hadoop_lab.cluster.node import layout, lifecycle, packages, removal, retiring, storage
from hadoop_lab.errors import LabError


class Steps:
    """Each returns whether it changed anything or, in a check, whether it would."""

    def __init__(self, home: Home, check: bool, only: str) -> None:
        self.home, self.check = home, check
        self.only = (
            only.split(",") if only else []
        )  # kinds of daemon, for start-dfs.sh and the like

    def link(self) -> object:
        return layout.link(self.home, check=self.check)

    def format(self) -> object:
        return storage.format_once(self.home, check=self.check)

    def start(self, *groups: str) -> object:
        admitted = "master" in groups and retiring.admit(self.home, check=self.check)
        daemons = self.home.plan["daemons"]
        names = [name for name in self._chosen() if daemons[name]["group"] in groups]
        return lifecycle.start(self.home, names, check=self.check) or admitted

    def settle(self) -> object:
        return not self.check and lifecycle.settle(self.home, self.only)

    def stop(self) -> object:
        if self.check:
            return lifecycle.is_running(self.home)
        if self.only:
            lifecycle.stop(self.home, self._chosen())
            return True
        return lifecycle.stop_all(self.home)

    def retire(self, staying: str, *addresses: str) -> object:
        retiring.retire(self.home, addresses, int(staying))
        return True

    def pack(self) -> object:
        packages.pack(self.home)
        return True

    def unpack(self) -> object:
        packages.unpack(self.home)
        return True

    def destroy(self) -> object:
        removal.destroy(self.home)
        return True

    def _chosen(self) -> list[str]:
        daemons = self.home.plan["daemons"].items()
        return [name for name, daemon in daemons if not self.only or daemon["kind"] in self.only]


@click.command()
@click.argument("root", type=Path)
@click.argument("step", type=click.Choice([name for name in vars(Steps) if name[0] != "_"]))
@click.argument("arguments", nargs=-1)
@click.option("--check", type=bool, default=False)
@click.option("--only", default="")
def main(root: Path, step: str, arguments: tuple[str, ...], check: bool, only: str) -> None:
    home = Home(root)
    try:
        with exclusive(home.run):
            changed = getattr(Steps(home, check, only), step)(*arguments)
        output.result("changed" if changed else "ok")
    except LabError as fault:
        sys.exit(str(fault))


main()
