"""Divides one memory budget among daemons, containers and heaps."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hadoop_lab.errors import LabError

MASTER_MB = 896
WORKER_MB = 384
DAEMONS_MB = MASTER_MB + WORKER_MB
STEP_MB = 128
CONTAINER_MB = 1024
SMALL_CONTAINER_MB = 768
HEAP_SHARE = 0.4


@dataclass(frozen=True)
class Memory:
    budget_mb: int
    namenode_heap_mb: int
    daemon_heap_mb: int
    app_master_mb: int
    map_mb: int
    reduce_mb: int
    app_master_heap_mb: int
    task_heap_mb: int
    app_masters_share: float
    largest_mb: int
    step_mb: int


def default_budget(machine_mb: int, least_mb: int = 0) -> int:
    """All of a small machine; half of a larger one, whose owner has other work open."""
    return min(machine_mb, max(3072, least_mb, min(machine_mb // 2, 16384)))


def least_budget(is_master: bool, workers: int, cluster_workers: int) -> int:
    """A lone worker holds both a job's application master and its task."""
    containers = workers * (2 if cluster_workers == 1 else 1)
    return MASTER_MB * is_master + WORKER_MB * workers + SMALL_CONTAINER_MB * containers


def worker_share(
    budget_mb: int, overrides: Mapping[str, str], is_master: bool = True, workers: int = 1
) -> int:
    """What each NodeManager on a machine may hand out."""
    daemons_mb = max(MASTER_MB * is_master + WORKER_MB * workers, budget_mb // 6)
    share_mb = (budget_mb - daemons_mb) // max(workers, 1) // STEP_MB * STEP_MB
    return _chosen(overrides, "yarn.nodemanager.resource.memory-mb", share_mb)


def divide(budget_mb: int, overrides: Mapping[str, str], workers_mb: Sequence[int]) -> Memory:
    """Sizes that the user has set are kept, and the others follow from them."""

    def container(name: str) -> int:
        return math.ceil(_chosen(overrides, name, usual_mb) / step_mb) * step_mb

    step_mb = _chosen(overrides, "yarn.scheduler.minimum-allocation-mb", STEP_MB)
    node_mb, workers = min(workers_mb), len(workers_mb)
    usual_mb = CONTAINER_MB if node_mb >= 3 * CONTAINER_MB else SMALL_CONTAINER_MB
    app_master_mb = container("yarn.app.mapreduce.am.resource.mb")
    map_mb = container("mapreduce.map.memory.mb")
    reduce_mb = container("mapreduce.reduce.memory.mb")
    task_mb = max(map_mb, reduce_mb)
    # Wherever the application masters of waiting jobs land, some node keeps room for a task.
    most_app_masters = workers * ((node_mb - task_mb) // app_master_mb + 1) - 1
    if most_app_masters < 1 or app_master_mb > node_mb:
        raise LabError(
            f"A job needs {app_master_mb} MB for its application master and {task_mb} MB for a "
            f"task, but a NodeManager has {node_mb} MB, so it would wait for ever. Raise --memory "
            "or yarn.nodemanager.resource.memory-mb, or make the containers smaller"
        )
    app_masters = max(1, min(sum(workers_mb) // 2 // app_master_mb, most_app_masters))
    always_free_mb = node_mb - app_masters // workers * app_master_mb
    largest_mb = _chosen(
        overrides, "yarn.scheduler.maximum-allocation-mb", max(always_free_mb, app_master_mb)
    )
    if largest_mb < max(app_master_mb, task_mb):
        raise LabError(
            f"yarn.scheduler.maximum-allocation-mb is {largest_mb}, below the "
            f"{max(app_master_mb, task_mb)} MB container that every job asks for. Raise it"
        )
    return Memory(
        budget_mb=budget_mb,
        namenode_heap_mb=max(256, budget_mb // 16),
        daemon_heap_mb=max(192, budget_mb // 32),
        app_master_mb=app_master_mb,
        map_mb=map_mb,
        reduce_mb=reduce_mb,
        app_master_heap_mb=int(app_master_mb * HEAP_SHARE),
        task_heap_mb=int(min(map_mb, reduce_mb) * HEAP_SHARE),
        # The scheduler rounds its limit up to a whole step, so round down here.
        app_masters_share=math.floor(app_masters * app_master_mb / sum(workers_mb) * 1e6) / 1e6,
        largest_mb=largest_mb,
        step_mb=step_mb,
    )


def _chosen(overrides: Mapping[str, str], name: str, default: int) -> int:
    value = overrides.get(name, str(default)).strip()
    if not value.isdecimal() or not int(value):
        raise LabError(f"{name} is {value!r}. Give a whole number of MB, such as {default}")
    return int(value)
