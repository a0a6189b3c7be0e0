"""Divides one memory budget among daemons, containers and heaps."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from hadoop_lab.errors import LabError

DAEMONS_MB = 1280
STEP_MB = 128
CONTAINER_MB = 1024
SMALL_CONTAINER_MB = 768
# The daemons, an application master and one task.
SMALLEST_BUDGET_MB = DAEMONS_MB + 2 * SMALL_CONTAINER_MB
HEAP_SHARE = 0.4


@dataclass(frozen=True)
class Memory:
    budget_mb: int
    namenode_heap_mb: int
    daemon_heap_mb: int
    node_mb: int
    master_mb: int
    map_mb: int
    reduce_mb: int
    master_heap_mb: int
    task_heap_mb: int
    masters_share: float
    largest_mb: int
    step_mb: int


def default_budget(machine_mb: int) -> int:
    """All of a small machine; half of a larger one, whose owner has other work open."""
    return min(machine_mb, max(3072, machine_mb // 2), 16384)


def divide(budget_mb: int, overrides: Mapping[str, str]) -> Memory:
    """Sizes that the user has set are kept, and the others follow from them."""

    def chosen(name: str, default: int) -> int:
        value = overrides.get(name, str(default)).strip()
        if not value.isdecimal() or not int(value):
            raise LabError(f"{name} is {value!r}. Give a whole number of MB, such as {default}")
        return int(value)

    def container(name: str) -> int:
        return math.ceil(chosen(name, usual_mb) / step_mb) * step_mb

    step_mb = chosen("yarn.scheduler.minimum-allocation-mb", STEP_MB)
    left_mb = (budget_mb - max(DAEMONS_MB, budget_mb // 6)) // STEP_MB * STEP_MB
    node_mb = chosen("yarn.nodemanager.resource.memory-mb", left_mb)
    usual_mb = CONTAINER_MB if node_mb >= 3 * CONTAINER_MB else SMALL_CONTAINER_MB
    master_mb = container("yarn.app.mapreduce.am.resource.mb")
    map_mb = container("mapreduce.map.memory.mb")
    reduce_mb = container("mapreduce.reduce.memory.mb")
    task_mb = max(map_mb, reduce_mb)
    if master_mb + task_mb > node_mb:
        raise LabError(
            f"A job needs {master_mb} MB for its master and {task_mb} MB for a task, but the "
            f"NodeManager has {node_mb} MB, so it would wait for ever. Raise --memory or "
            "yarn.nodemanager.resource.memory-mb, or make the containers smaller"
        )
    # However many jobs wait, their masters leave room for a task, so one can always finish.
    masters_mb = max(1, min(node_mb // 2, node_mb - task_mb) // master_mb) * master_mb
    largest_mb = chosen(
        "yarn.scheduler.maximum-allocation-mb", max(node_mb - masters_mb, master_mb)
    )
    if largest_mb < max(master_mb, task_mb):
        raise LabError(
            f"yarn.scheduler.maximum-allocation-mb is {largest_mb}, below the "
            f"{max(master_mb, task_mb)} MB container that every job asks for. Raise it"
        )
    return Memory(
        budget_mb=budget_mb,
        namenode_heap_mb=max(256, budget_mb // 16),
        daemon_heap_mb=max(192, budget_mb // 32),
        node_mb=node_mb,
        master_mb=master_mb,
        map_mb=map_mb,
        reduce_mb=reduce_mb,
        master_heap_mb=int(master_mb * HEAP_SHARE),
        task_heap_mb=int(min(map_mb, reduce_mb) * HEAP_SHARE),
        # The scheduler rounds its limit up to a whole step, so round down here.
        masters_share=math.floor(masters_mb / node_mb * 1e4) / 1e4,
        largest_mb=largest_mb,
        step_mb=step_mb,
    )
