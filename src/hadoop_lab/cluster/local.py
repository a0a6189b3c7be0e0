"""A cluster that this machine controls: up, down and destroy. Other hosts are Ansible's work."""

import contextlib
import os
import sys
from collections.abc import Mapping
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


def up(home: Home, typed: Mapping[str, Any], inventory: Path | None = None) -> None:
    """Return once the cluster is usable."""
    with contextlib.ExitStack() as held:
        if home.settings_file.exists():
            held.enter_context(exclusive(home.root))
        if not provision(home, typed, inventory):
            with exclusive(home.run):
                storage.format_once(home)
                retiring.admit(home)
                if started := lifecycle.start(home, home.plan["daemons"]):
                    output.progress(f"Started {', '.join(started)}")
                lifecycle.settle(home)


def provision(home: Home, typed: Mapping[str, Any], inventory: Path | None) -> bool:
    """Run the playbook, unless nothing that it would write has changed. Tell whether it ran."""
    # Only Ansible can read an inventory, or look at other hosts.
    has_hosts = bool(inventory) or has_other_hosts(home)
    if not has_hosts and _is_applied(home, typed):
        return False
    playbook.run("site.yml", typed=typed, inventory=inventory, has_hosts=has_hosts)
    return True


def configure(home: Home) -> None:
    """Take in hand edits and packages, and write every host's files, starting nothing."""
    os.environ["ANSIBLE_SKIP_TAGS"] = "start"
    provision(home, {}, None)


def has_other_hosts(home: Home) -> bool:
    return bool(Settings.load(home).hosts)


def down(home: Home) -> bool:
    """Stop the cluster, and tell whether it may have been running."""
    if not home.run.exists():
        return False
    with exclusive(home.root):
        if has_other_hosts(home):
            playbook.run("stop.yml")
            return True
        with exclusive(home.run):
            return lifecycle.stop_all(home)


def destroy(home: Home) -> None:
    with exclusive(home.root):
        if has_other_hosts(home):
            playbook.run("destroy.yml", variables={"hlab_confirm": "yes"})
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
