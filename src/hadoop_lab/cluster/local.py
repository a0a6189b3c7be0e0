"""A cluster that this machine controls: up, down and destroy. Other hosts are Ansible's work."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hadoop_lab import output
from hadoop_lab.cluster import facts, playbook
from hadoop_lab.cluster.config.settings import Settings
from hadoop_lab.cluster.home import Home
from hadoop_lab.cluster.install import steps
from hadoop_lab.cluster.install.cache import Cache
from hadoop_lab.cluster.locking import exclusive
from hadoop_lab.cluster.node import layout, lifecycle, removal, retiring, storage
from hadoop_lab.cluster.snapshot import journal


def up(home: Home, typed: Mapping[str, Any], inventory: Path | None) -> None:
    if home.restore_journal.exists():
        output.progress("A snapshot's restore was cut short; returning to the state before it")
        undo_restore(home)
        home = Home(home.root)
    if not provision(home, typed, inventory):
        with exclusive(home.run):
            storage.format_once(home)
            start(home)


def start(home: Home) -> None:
    retiring.admit(home)
    if started := lifecycle.start(home, home.plan["daemons"]):
        output.progress(f"Started {', '.join(started)}")
    lifecycle.settle(home)


def provision(
    home: Home, typed: Mapping[str, Any], inventory: Path | None, skip: Sequence[str] = ()
) -> bool:
    """Run the playbook, unless nothing that it would write has changed. Tell whether it ran."""
    # Only Ansible can read an inventory, or look at other hosts.
    has_hosts = bool(inventory) or has_other_hosts(home)
    if not has_hosts and _is_applied(home, typed):
        return False
    playbook.run(home, "site.yml", typed=typed, inventory=inventory, has_hosts=has_hosts, skip=skip)
    return True


def configure(home: Home) -> None:
    """Take in hand edits and packages, and write every host's files, starting nothing."""
    provision(home, {}, None, skip=["start", "shrink"])


def undo_restore(home: Home) -> None:
    lifecycle.stop_all(home)
    journal.put_back(home)
    configure(Home(home.root))
    journal.close(home)


def has_other_hosts(home: Home) -> bool:
    return bool(Settings.load(home).hosts)


def down(home: Home) -> bool:
    if has_other_hosts(home):
        playbook.run(home, "stop.yml")
        return True
    with exclusive(home.run):
        return lifecycle.stop_all(home)


def destroy(home: Home) -> None:
    if has_other_hosts(home):
        playbook.run(home, "destroy.yml", variables={"hlab_confirm": "yes"})
    if home.settings_file.exists():
        removal.destroy(home)


def _is_applied(home: Home, typed: Mapping[str, Any]) -> bool:
    from hadoop_lab.cluster.config.decide import decide
    from hadoop_lab.cluster.config.pending import pending

    cache = Cache()
    found = facts.gather(home.root, cache.root)
    decision = decide(found, sys.executable, typed)
    return not (
        any(pending(decision.plan, decision.settings.dumps(), found).values())
        or decision.notes
        or steps.due(cache)
        or layout.link(home, check=True)
    )
