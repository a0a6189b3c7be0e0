"""Settings that follow from the user's scheduler and queues, so that a job can always finish."""

import math
from collections.abc import Iterator, Mapping

from hadoop_lab.cluster.plan.memory import Memory
from hadoop_lab.errors import LabError

CLASS = "yarn.resourcemanager.scheduler.class"
CAPACITY = "yarn.scheduler.capacity."
MASTERS_PERCENT = f"{CAPACITY}maximum-am-resource-percent"


def counts_cores(values: Mapping[str, str]) -> bool:
    calculator = values.get(f"{CAPACITY}resource-calculator", "")
    return "Fair" in values.get(CLASS, "") or "Dominant" in calculator


def vcores(values: Mapping[str, str], cores: int, node_mb: int, sizes: Memory) -> int:
    """Where vcores count, application masters would hold them all, so each container has one."""
    containers = node_mb // min(sizes.app_master_mb, sizes.map_mb, sizes.reduce_mb)
    return max(cores, containers) if counts_cores(values) else cores


def app_masters_share(values: Mapping[str, str], sizes: Memory) -> float:
    """Of the whole cluster's memory. A larger share that is set in Hadoop's way applies."""
    try:
        return max(sizes.app_masters_share, float(values.get(MASTERS_PERCENT, 0)))
    except ValueError:
        raise LabError(
            f"{MASTERS_PERCENT} is {values[MASTERS_PERCENT]!r}. Give a fraction, such as 0.5"
        ) from None


def user_limit_factors(
    values: Mapping[str, str], queue_mb: float, app_master_mb: int, queue: str = "root"
) -> Iterator[tuple[str, int]]:
    """For each queue so small that an application master alone puts its user over the limit."""
    children = values.get(f"{CAPACITY}{queue}.queues", "").replace(",", " ").split()
    if not children and 0 < queue_mb < app_master_mb:
        yield queue, math.ceil(app_master_mb / queue_mb)
    for child in children:
        percent = values.get(f"{CAPACITY}{queue}.{child}.capacity", "")
        if percent.replace(".", "", 1).isdecimal():  # the ResourceManager names any other
            child_mb = queue_mb * float(percent) / 100
            yield from user_limit_factors(values, child_mb, app_master_mb, f"{queue}.{child}")
