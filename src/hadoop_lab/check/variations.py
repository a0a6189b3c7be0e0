"""Runs a job in each way that Hadoop may, and says where its output changes."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from hadoop_lab.check import records, runs
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError, MisuseError
from hadoop_lab.submit import local_files
from hadoop_lab.submit.properties import MAX_SIZE
from hadoop_lab.submit.request import Request

SPLITS = 7
SHOWN_KEYS = 5
COMBINER = (
    "Hadoop may apply a combiner any number of times, so it must emit what the mapper emits, and "
    "leave the result as it is. For a mean, pass (sum, count) and divide in the reducer."
)
ORDER = "A key's values arrive in no fixed order. Sort them, or break ties by a rule."


class Verdict(NamedTuple):
    title: str
    findings: list[str]  # empty if the output is the same


def check(home: Home, request: Request, tolerance: float) -> Iterator[Verdict]:
    usual = runs.run(home, request)
    if usual.status:
        raise (MisuseError if usual.status == MisuseError.exit_code else LabError)(usual.error)
    variations = list(of(request))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        varied = pool.map(lambda variation: runs.run(home, variation[1]), variations)
        for (title, _, lesson), run in zip(variations, varied, strict=True):
            findings = _compare(usual, run, tolerance)
            yield Verdict(title, [*findings, lesson] if findings else [])


def of(request: Request) -> Iterator[tuple[str, Request, str]]:
    """Each variation's title, its request, and what a difference under it teaches."""
    listings = (local_files.find(word, False, 1) for word in request.words if word[:1] != "-")
    size = sum(file.size for listing in listings for file in listing.files)
    split = {**request.properties, MAX_SIZE: str(max(1, size // SPLITS) if size else 4096)}
    yield (
        "smaller splits",
        request._replace(properties=split),
        "Each split has its own mapper and combiner, which see only their part of the input.",
    )
    reducers = (request.reducers or 1) + 2
    if request.reducers != 0:
        yield (
            f"{reducers} reducers",
            request._replace(reducers=reducers),
            "Each reducer sees only its own keys. A total or a top ten needs a step with one.",
        )
    for order in ("reversed", "shuffled"):
        yield f"values {order}", request._replace(variation=(1, order)), ORDER
    yield "no combiner", request._replace(variation=(0, "")), COMBINER
    yield "the combiner twice", request._replace(variation=(2, "")), COMBINER


def _compare(usual: runs.Run, varied: runs.Run, tolerance: float) -> list[str]:
    if varied.status:
        return varied.error.splitlines()
    found = records.differences(usual.lines, varied.lines, tolerance)
    lines = [
        f"{records.show([key])}: {records.show(left)} usually, but {records.show(right)} here"
        for key, left, right in found[:SHOWN_KEYS]
    ]
    return lines + [f"and {len(found) - SHOWN_KEYS:,} more keys"] * (len(found) > SHOWN_KEYS)
