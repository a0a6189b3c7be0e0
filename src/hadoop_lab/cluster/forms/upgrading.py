"""hlab up with another release: it asks first, and takes a failed upgrade back."""

import contextlib
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from hadoop_lab import output
from hadoop_lab.cluster.forms.interface import Cluster
from hadoop_lab.cluster.node import web
from hadoop_lab.cluster.plan import upgrades
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

WRITTEN_BY_DAEMONS = ("/var/", "/tmp/hadoop-yarn/", "/tmp/hive/", "/tmp/.hlab-health-")


def up(
    cluster: Cluster,
    options: Mapping[str, Any],
    inventory: Path | None,
    agrees: Callable[[str], bool],
) -> None:
    try:
        cluster.up({**options, "yes": False}, inventory)
        return
    except LabError as fault:
        if not (question := upgrades.question_in(fault)):
            raise
    if not (options.get("yes") or agrees(f"{question} Go ahead?")):
        raise LabError("Nothing was changed. To go ahead without being asked, add --yes")
    before, settings, started = cluster.home.last_plan(), cluster.settings, time.time()
    is_upgrade = question.startswith(upgrades.UPGRADES)
    try:
        cluster.up({**options, "yes": True}, inventory)
    except LabError as fault:
        if not (is_upgrade and before) or cluster.settings == settings:
            raise
        if written := _written_since(cluster.home, started):
            raise LabError(
                *fault.args,
                f"The upgrade was not rolled back, since {written} has been written meanwhile. "
                f"To roll back all the same: hlab up --hadoop {before.release}",
            ) from None
        output.error(str(fault))
        output.progress(f"Rolling back to Hadoop {before.release}")
        settings.save(cluster.home)
        cluster.up({"yes": True})
        raise LabError(
            f"The upgrade failed, as shown above. The cluster runs Hadoop {before.release} again, "
            "with its files and its earlier settings"
        ) from None
    if is_upgrade:
        output.progress(
            f"Deleted files take up room until you keep the upgrade for good: {upgrades.FINALIZE}"
        )


def _written_since(home: Home, started: float) -> str:
    with contextlib.suppress(*web.ERRORS):
        for (folder, _), folders, files in web.webhdfs(home).walk("/", status=True):
            for name, status in (*folders, *files):
                path = f"{folder.rstrip('/')}/{name}"
                is_the_kits = path in home.plan.hdfs_folders or path.startswith(WRITTEN_BY_DAEMONS)
                if status["modificationTime"] > started * 1000 and not is_the_kits:
                    return path
    return ""
