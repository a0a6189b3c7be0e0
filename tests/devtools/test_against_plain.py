"""Generated jobs give the same records each of the kit's ways as on plain Hadoop."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from devtools.differential.generate import generate
from devtools.differential.suite import open_suite
from hadoop_lab.submit.splits import MANY_FILES

# Cheap cases that together have most traits. A change to the generator may need others.
SAMPLE = (111, 116, 311, 243, 315, 168, 290, 212, 238, 146, 113, 223, 66)
RARE = ("large", "binary", "pydoop-hdfs")


@pytest.fixture(scope="module")
def disagreements(cluster, tmp_path_factory):
    def check(seeds):
        cases = list(map(generate, seeds))
        with ThreadPoolExecutor(3) as pool:
            verdicts = list(pool.map(suite.check, cases))
        return "\n".join(
            f"{suite.folder(case)}: {fault}"
            for case, verdict in zip(cases, verdicts, strict=True)
            for fault in verdict.faults
        )

    with open_suite(cluster, tmp_path_factory.mktemp("differences")) as suite:
        yield check


def traits(seeds, kind):
    return {trait for case in map(generate, seeds) if case.kind == kind for trait in case.traits}


def test_a_seed_always_gives_the_same_case():
    assert [generate(seed) for seed in SAMPLE] == [generate(seed) for seed in SAMPLE]


@pytest.mark.slow
def test_the_sample_has_each_kind_of_job():
    assert traits(range(1, 301), "pydoop") - traits(SAMPLE, "pydoop") == set(RARE)
    assert {"old-api", "static-state", "temporary-file", "tuple-value"} <= traits(SAMPLE, "java")
    assert {"combiner", "counters"} <= traits(SAMPLE, "streaming")
    shared = [case for case in map(generate, SAMPLE) if len(case.inputs) > MANY_FILES]
    assert {case.reducers > 0 for case in shared if case.has("helper-state")} == {False, True}


def test_the_sample_agrees(disagreements):
    found = disagreements(SAMPLE)
    assert not found, found


@pytest.mark.slow
@pytest.mark.parametrize("first", range(1, 101, 20))
def test_twenty_more_agree(disagreements, first):
    found = disagreements(range(first, first + 20))
    assert not found, found
