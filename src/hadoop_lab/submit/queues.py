"""The queue of `hlab run --queue`, as the running scheduler knows it.

Left to itself, the FairScheduler makes a queue of any misspelling, and the FifoScheduler takes no
notice of the name.
"""

from collections.abc import Iterator
from typing import Any

from hadoop_lab.cluster.node import web
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

PROPERTY = "mapreduce.job.queuename"
_HOW_TO_ADD = {
    "capacityScheduler": "To add one: hlab up -D yarn.scheduler.capacity.root.queues=..., and "
    "give each queue its capacity",
    "fairScheduler": "To add one, edit $HADOOP_CONF_DIR/fair-scheduler.xml, and type: "
    "hlab up && yarn rmadmin -refreshQueues",
    "fifoScheduler": "The FifoScheduler can have no other",
}


def resolve(home: Home, given: str) -> str:
    """The name to submit a job with. `given` is a queue's path, or any end of it."""
    try:
        answer = web.get_json(home, "resourcemanager", "/ws/v1/cluster/scheduler")
    except web.ERRORS:
        raise LabError("The ResourceManager does not answer. Start it: hlab up") from None
    info = answer["scheduler"]["schedulerInfo"]
    kind = info["type"]
    leaves = dict(_leaves(info.get("rootQueue", info), "root"))
    paths = ["root.default"] if kind == "fifoScheduler" else sorted(leaves)
    found = [path for path in paths if path in (given, f"root.{given}")]
    found = found or [path for path in paths if path.endswith(f".{given}")]
    if len(found) == 1:
        if leaves.get(found[0], {}).get("state") == "STOPPED":
            raise LabError(
                f"The queue {given} is stopped. Choose another, or start it: "
                f"hlab up -D yarn.scheduler.capacity.{found[0]}.state=RUNNING"
            )
        return found[0] if kind == "fairScheduler" else found[0].rpartition(".")[2]
    if choices := found or [path for path in paths if f".{given}." in f".{path}"]:
        raise LabError(
            f"{given} does not name one queue that takes jobs. Choose one of: {_listed(choices)}"
        )
    raise LabError(
        f"There is no queue {given!r}. Choose one of: {_listed(paths)}\n{_HOW_TO_ADD[kind]}"
    )


def _leaves(queue: dict[str, Any], path: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Only these take jobs."""
    children = (queue.get("queues") or queue.get("childQueues") or {}).get("queue", [])
    if not children:
        yield path, queue
    for child in children:
        yield from _leaves(child, f"{path}.{child['queueName'].rpartition('.')[2]}")


def _listed(paths: list[str]) -> str:
    return ", ".join(path.removeprefix("root.") for path in paths)
