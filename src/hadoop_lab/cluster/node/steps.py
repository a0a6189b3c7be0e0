"""All that a controller asks of a node."""

import json
from collections.abc import Callable, Sequence

from hadoop_lab.cluster.base.locking import exclusive
from hadoop_lab.cluster.node import (
    bring_up,
    daemons,
    ha_storage,
    packages,
    removal,
    retiring,
    upgrading,
)
from hadoop_lab.cluster.plan.home import Home


def run(home: Home, step: str, words: Sequence[str], *, check: bool = False) -> list[str]:
    """ "ok", or "changed" and any lines about it. A check only tells, and is for start and stop."""
    # Each says what it changed, or whether it did. One that returns nothing always does.
    steps: dict[str, Callable[[], list[str] | bool | None]] = {
        "start": lambda: bring_up.start(home, words, check=check),
        "start_restored": lambda: bring_up.start(home, words, may_format=False),
        "await_usable": lambda: bring_up.await_usable(home, words),
        "stop": lambda: (daemons.is_running if check else daemons.stop)(home, words),
        "retire": lambda: retiring.retire(home, words[1:], staying=int(words[0])),
        "name_space": lambda: [json.dumps(upgrading.name_space(home))],
        "leave_ha": lambda: ha_storage.leave(home),
        "forget_ha": lambda: ha_storage.forget(home),
        "pack": lambda: packages.pack(home),
        "unpack": lambda: packages.unpack(home),
        "destroy": lambda: removal.destroy(home),
    }
    if not check:
        home.run.mkdir(exist_ok=True)
    with exclusive(home.run):
        result = steps[step]()
    lines = result if isinstance(result, list) else []
    return ["changed", *lines] if result or result is None else ["ok"]
