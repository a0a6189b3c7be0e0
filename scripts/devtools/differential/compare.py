"""Whether the runs of a case agree. Each allowance here is one that docs/runtime.md makes."""

import bz2
import gzip
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import PurePath

from devtools.differential.case import Case, Run
from devtools.differential.java_jobs import NEED_CONTAINERS
from devtools.differential.properties import NEED_JAVA

Records = dict[str, list[bytes]]  # by file

_DECOMPRESS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".deflate": zlib.decompress,
}
_UBER_MAPS = {"pydoop": 32, "java": 9, "streaming": 9}


@dataclass
class Verdict:
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # outcomes that the docs allow


def judge(case: Case, runs: dict[str, Run]) -> Verdict:
    verdict, plain = Verdict(), runs["plain"]
    kit = {way: run for way, run in runs.items() if way != "plain"}
    if "local" in kit and _needed_java(case, kit["local"]):
        verdict.notes.append("refused under --local")
        del kit["local"]
    if case.binary_file:
        for way, run in kit.items():
            if run.succeeded or case.binary_file not in run.console:
                verdict.faults.append(f"{way} did not refuse {case.binary_file} by name")
        verdict.notes.append("binary input refused")
        return verdict
    for way, run in {"plain": plain, **kit}.items():
        if not run.succeeded:
            verdict.faults.append(f"{way} failed: {_first_error(run.console)}")
    finished = {way: run for way, run in kit.items() if run.succeeded}
    for way, run in finished.items():
        _check_mode(case, way, run, verdict)
        if plain.succeeded:
            records = (_apart_from_repairs(case, it) for it in (plain, run))
            verdict.faults += _differences("plain", way, *records)
            if _counted(plain) != _counted(run):
                verdict.faults.append(f"counters: plain {plain.counters}, {way} {run.counters}")
    if not verdict.faults:  # the repairs are the same in each of the kit's ways
        for first, way in pairwise(finished):
            verdict.faults += _differences(first, way, _records(kit[first]), _records(kit[way]))
    return verdict


def _first_error(console: str) -> str:
    found = re.search(r"^.*(error:|Error|Exception).*", console, re.MULTILINE)
    return found[0] if found else console[-200:]


def _needed_java(case: Case, run: Run) -> bool:
    named = any(name in case.properties and name in run.console for name in NEED_JAVA)
    return not run.succeeded and named and "--local" in run.console


def _check_mode(case: Case, way: str, run: Run, verdict: Verdict) -> None:
    if way == "containers" and (run.uber or not run.maps):
        verdict.faults.append("containers: the counters show no task in a container")
    if way == "uber" and not run.uber:
        if case.has("large", *NEED_CONTAINERS) or run.maps > _UBER_MAPS[case.kind]:
            verdict.notes.append("not fit for uber mode")
        else:
            verdict.faults.append("uber: the counters show no task in the application master")


def _counted(run: Run) -> dict[str, int]:
    return {name: value for name, value in run.counters.items() if value}


def _records(run: Run) -> Records:
    return {
        name: _DECOMPRESS.get(PurePath(name).suffix, bytes)(data).splitlines(keepends=True)
        for name, data in run.files.items()
        if "/_hlab-wrote-" not in name  # the empty file by which --overwrite knows an output
    }


def _apart_from_repairs(case: Case, run: Run) -> Records:
    records = _records(run)
    if case.pickles_keys:  # keys come in natural order
        records |= {name: sorted(lines) for name, lines in records.items() if "-r-" in name}
    if not case.same_placement:  # equal keys meet, in a reducer of the kit's choice
        names: Records = {name: [] for name in records if "-r-" in name}
        records = _pooled(records, "-r-") | names
    if not case.same_splits:  # there may be more map tasks, or fewer
        records = _pooled(records, "-m-")
    return records


def _pooled(records: Records, task_type: str) -> Records:
    pooled: Records = {}
    for name, lines in records.items():
        pool = re.sub(rf"{task_type}\d+", f"{task_type}*", name)
        pooled[pool] = sorted(pooled.get(pool, []) + lines) if task_type in name else lines
    return pooled


def _differences(one: str, other: str, ours: Records, theirs: Records) -> Iterator[str]:
    """The first difference, if there is one."""
    if ours.keys() != theirs.keys():
        only = sorted(ours.keys() - theirs.keys()), sorted(theirs.keys() - ours.keys())
        yield f"files: only {one} has {only[0][:3]}, only {other} has {only[1][:3]}"
        return
    for name in sorted(ours):
        if ours[name] != theirs[name]:
            here, there = Counter(ours[name]), Counter(theirs[name])
            if here == there:
                yield f"{name}: {one} and {other} have the same records in another order"
            else:
                lines = list(here - there)[:3], list(there - here)[:3]
                yield f"{name}: only {one} has {lines[0]}, only {other} has {lines[1]}"
            return
