"""Provisioning a master and two workers over SSH, and how a job spreads over them."""

import json
import os
import tempfile
import time
from collections import Counter
from pathlib import Path

from devtools.bench.inputs import Inputs
from devtools.machines import CONTROLLER, Machines
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.plan.home import Home

CASES = ("provision", "provision-again", "spread")
WORKERS = ["worker1", "worker2"]
EIGHT_MAPS = "-Dmapreduce.input.fileinputformat.split.maxsize=490000"


def measure(inputs: Inputs) -> dict[str, float]:
    with (
        tempfile.TemporaryDirectory(prefix="hlab-hosts-") as folder,
        Machines(Path(folder), ["master", *WORKERS]) as machines,
    ):
        home = Home(Path(folder, "controller-home"))
        inventory = machines.inventory(WORKERS, hlab_memory="4g")

        def run(*command: str | Path) -> str:
            env = os.environ | {"HLAB_HOME": str(home.root)}
            return programs.run(command, env=env, failure="The hosts' benchmark failed:")

        def provision() -> float:
            started = time.perf_counter()
            run(*machines.playbook("site.yml", "-i", inventory))
            return time.perf_counter() - started

        def history(path: str, kind: str) -> list[dict[str, str]]:
            url = f"{home.url('historyserver')}/ws/v1/history/mapreduce/{path}"
            answer = json.loads(run(*machines.inside(CONTROLLER), "curl", "-sf", url))
            return list(answer[f"{kind}s"][kind])

        first, again = provision(), provision()
        job = ["run", EIGHT_MAPS, "wordcount", f"file:{inputs.get('books')}", "counts"]
        run(*machines.inside(CONTROLLER), home.hlab, *job)
        tasks = f"jobs/{history('jobs', 'job')[0]['id']}/tasks"
        nodes = Counter(
            attempt["nodeHttpAddress"]
            for task in history(f"{tasks}?type=m", "task")
            for attempt in history(f"{tasks}/{task['id']}/attempts", "taskAttempt")
        )
    share = 100 * max(nodes.values()) / nodes.total()
    return dict(zip(CASES, (first, again, share), strict=True))
