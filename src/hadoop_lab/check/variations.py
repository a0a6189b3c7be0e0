"""Runs a job in each way that Hadoop may, and says where its output changes."""

import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from hadoop_lab.check import records, runs
from hadoop_lab.cluster.base import hardware
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError, MisuseError
from hadoop_lab.submit import local_files
from hadoop_lab.submit.properties import MAX_SIZE
from hadoop_lab.submit.request import Request

SPLITS = 7
SHOWN_KEYS = 5
# What a difference under each kind of variation shows, and what it teaches.
KINDS = {
    "splits": (
        "depends on the splits",
        "Each split has its own mapper and combiner, which see only their part of the input.",
    ),
    "reducers": (
        "depends on the number of reducers",
        "Each reducer sees only its own keys. A total or a top ten needs a step with one.",
    ),
    "order": (
        "depends on the order of values",
        "A key's values arrive in no fixed order. Sort them, or break ties by a rule.",
    ),
    "combiner": (
        "depends on how often the combiner runs",
        "Hadoop may apply a combiner any number of times, so it must emit what the mapper emits, "
        "and leave the result as it is. For a mean, pass (sum, count) and divide in the reducer.",
    ),
}


class Variation(NamedTuple):
    kind: str
    title: str
    reducers: int | None
    properties: Mapping[str, str] = {}
    combines: int = 1
    value_order: str = ""


class Verdict(NamedTuple):
    title: str
    findings: list[str]  # empty if the output is the same


def of(input_bytes: int, reducers: int | None) -> Iterator[Variation]:
    split = max(1, input_bytes // SPLITS) if input_bytes else 4096
    yield Variation("splits", "smaller splits", reducers, {MAX_SIZE: str(split)})
    if reducers != 0:
        yield Variation("reducers", f"{(reducers or 1) + 2} reducers", (reducers or 1) + 2)
    for order in ("reversed", "shuffled"):
        yield Variation("order", f"values {order}", reducers, value_order=order)
    yield Variation("combiner", "no combiner", reducers, combines=0)
    yield Variation("combiner", "the combiner twice", reducers, combines=2)


def check(home: Home, request: Request, tolerance: float) -> Iterator[Verdict]:
    listings = (local_files.find(word, False, 1) for word in request.words if word[:1] != "-")
    variations = list(of(sum(it.size for each in listings for it in each.files), request.reducers))
    requests = [request, *(_applied(variation, request) for variation in variations)]
    cores, is_abandoned = hardware.cores(), threading.Event()
    # Seven runs do not divide by the cores, and more than one each leaves none idle at the end.
    with ThreadPoolExecutor(2 * cores if cores > 1 else 1) as pool:
        started = [pool.submit(runs.run, home, each, is_abandoned) for each in requests]
        try:
            if (usual := started.pop(0).result()).status:
                kind = MisuseError if usual.status == MisuseError.exit_code else LabError
                raise kind(usual.error)
            for variation in variations:
                findings = _compare(usual, started.pop(0).result(), tolerance)
                lesson = KINDS[variation.kind][1]
                yield Verdict(variation.title, [*findings, lesson] if findings else [])
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            is_abandoned.set()


def _applied(variation: Variation, request: Request) -> Request:
    in_tasks = variation.combines, variation.value_order
    return request._replace(
        reducers=variation.reducers,
        properties={**request.properties, **variation.properties},
        variation=None if in_tasks == (1, "") else in_tasks,
    )


def _compare(usual: runs.Run, varied: runs.Run, tolerance: float) -> list[str]:
    if varied.status:
        return varied.error.splitlines()
    found = records.differences(usual.lines, varied.lines, tolerance)
    lines = [
        f"{records.show([key])}: {records.show(left)} usually, but {records.show(right)} here"
        for key, left, right in found[:SHOWN_KEYS]
    ]
    return lines + [f"and {len(found) - SHOWN_KEYS:,} more keys"] * (len(found) > SHOWN_KEYS)
