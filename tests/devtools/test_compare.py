"""The comparison catches a planted difference, and allows only the documented ones."""

import gzip
from dataclasses import replace

import pytest

from devtools.differential.case import Case, Run
from devtools.differential.compare import judge
from devtools.differential.properties import COMPRESS

FIRST, SECOND = "out/part-r-00000", "out/part-r-00001"
FILES = {FIRST: b"a\t1\nb\t2\n", SECOND: b"c\t3\n", "out/_SUCCESS": b"", "out_side/0": b"x\ny\n"}
REORDERED = FILES | {FIRST: b"b\t2\na\t1\n"}
MOVED = FILES | {FIRST: b"a\t1\n", SECOND: b"b\t2\nc\t3\n"}
KITS_WAYS = ("local", "uber", "containers")


def runs(files=FILES, **changes):
    """Four runs that agree, but for the changes to those named."""
    made = {
        way: Run(True, "", files, {"keys": 3}, maps=1, uber=way == "uber")
        for way in ("plain", *KITS_WAYS)
    }
    return made | {way: replace(made[way], **fields) for way, fields in changes.items()}


def case(*traits, kind="pydoop", reducers=2, **fields):
    return Case(1, kind, reducers, set(traits), **fields)


def test_equal_runs_agree():
    verdict = judge(case(), runs())
    assert (verdict.faults, verdict.notes) == ([], [])


@pytest.mark.parametrize("way", ["plain", *KITS_WAYS])
@pytest.mark.parametrize(
    "planted",
    [
        {"files": FILES | {SECOND: b"c\t4\n"}},
        {"files": FILES | {SECOND: b"c\t3\nc\t3\n"}},
        {"files": FILES | {SECOND: b""}},
        {"files": FILES | {SECOND: b"c\t3"}},
        {"files": FILES | {"out/part-r-00002": b""}},
        {"files": FILES | {"out_side/0": b"y\nx\n"}},
        {"files": {name: data for name, data in FILES.items() if name != "out_side/0"}},
        {"counters": {"keys": 4}},
        {"counters": {}},
        {"succeeded": False},
    ],
)
def test_a_planted_difference_is_caught_under_every_allowance(way, planted):
    faults = judge(case(same_splits=False), runs(**{way: planted})).faults
    assert faults
    assert all(way in fault for fault in faults)


@pytest.mark.parametrize(
    ("job", "stock_files", "agree"),
    [
        (case(), REORDERED, True),
        (case(), MOVED, True),
        (case("partitioner"), REORDERED, True),
        (case("partitioner"), MOVED, False),
        (case("text-shuffle"), REORDERED, False),
        (case("text-shuffle"), MOVED, False),
        (case(kind="java"), REORDERED, False),
        (case(kind="streaming"), MOVED, False),
    ],
)
def test_only_pickled_keys_may_be_sorted_or_placed_otherwise(job, stock_files, agree):
    assert (not judge(job, runs(plain={"files": stock_files})).faults) == agree


@pytest.mark.parametrize("files", [REORDERED, MOVED])
def test_the_kits_ways_must_make_the_same_repairs(files):
    assert judge(case(), runs(containers={"files": files})).faults


@pytest.mark.parametrize("same_splits", [True, False])
def test_map_output_may_be_divided_otherwise_only_where_splits_may(same_splits):
    divided = {"out/part-m-00000": b"b\n", "out/part-m-00001": b"a\n"}
    made = runs(divided, plain={"files": {"out/part-m-00000": b"a\nb\n"}})
    assert bool(judge(case(reducers=0, same_splits=same_splits), made).faults) == same_splits


def test_compressed_output_is_compared_by_its_records():
    def packed(data, level):
        return {f"{FIRST}.gz": gzip.compress(data, level)}

    assert not judge(case(), runs(packed(b"a\n", 9), plain={"files": packed(b"a\n", 0)})).faults
    assert judge(case(), runs(packed(b"a\n", 9), plain={"files": packed(b"b\n", 9)})).faults


def test_each_way_must_be_what_it_says():
    assert judge(case(), runs(uber={"uber": False})).faults
    assert judge(case(), runs(containers={"uber": True})).faults
    assert judge(case("large"), runs(uber={"uber": False})).notes == ["not fit for uber mode"]


def test_local_may_refuse_only_what_needs_java_and_only_by_name():
    compressing = case(properties={COMPRESS: "true"})
    refusal = {"succeeded": False, "console": f"{COMPRESS}=true needs Java. Leave out --local."}
    verdict = judge(compressing, runs(local=refusal))
    assert (verdict.faults, verdict.notes) == ([], ["refused under --local"])
    assert judge(case(), runs(local=refusal)).faults
    assert judge(compressing, runs(uber=refusal)).faults
    assert judge(compressing, runs(local=refusal | {"console": "Traceback"})).faults


def test_every_way_must_refuse_binary_input_by_name():
    binary = case(binary_file="packed.GZ")
    refusal = {"succeeded": False, "console": "packed.GZ is gzip data"}
    refusals = dict.fromkeys(KITS_WAYS, refusal)
    assert not judge(binary, runs(**refusals)).faults
    assert judge(binary, runs(**refusals | {"uber": {}})).faults
    assert judge(binary, runs(**refusals | {"uber": {"succeeded": False}})).faults
