import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from hadoop_lab.cluster.base import hardware
from hadoop_lab.cluster.plan import memory
from hadoop_lab.errors import LabError
from tests.support import examples

GB = 1 << 30


@settings(derandomize=True, max_examples=examples(300))
@given(st.integers(2816, 1 << 17), st.sampled_from([None, 256, 700, 768]), st.integers(1, 9))
def test_masters_always_leave_room_for_the_largest_task(budget_mb, map_mb, workers):
    assume(budget_mb >= memory.least_budget(True, workers, workers))
    node_mb = memory.worker_share(budget_mb, {}, workers=workers)
    overrides = {"mapreduce.map.memory.mb": str(map_mb)} if map_mb else {}
    sizes = memory.divide(budget_mb, overrides, [node_mb] * workers)
    # As the capacity scheduler works it out: the share, rounded up to a whole step.
    limit_mb = -(-int(sizes.app_masters_share * node_mb * workers) // sizes.step_mb) * sizes.step_mb
    masters = max(1, limit_mb // sizes.app_master_mb)
    on_the_emptiest_node_mb = masters // workers * sizes.app_master_mb
    assert on_the_emptiest_node_mb + max(sizes.map_mb, sizes.reduce_mb) <= node_mb
    assert (
        on_the_emptiest_node_mb + sizes.largest_mb <= node_mb
        or sizes.largest_mb == sizes.app_master_mb
    )
    assert node_mb * workers <= budget_mb - memory.DAEMONS_MB
    assert max(sizes.map_mb, sizes.reduce_mb, sizes.app_master_mb) <= sizes.largest_mb
    assert sizes.task_heap_mb < min(sizes.map_mb, sizes.reduce_mb) / 2


@pytest.mark.parametrize(
    ("machine_mb", "budget_mb"), [(2900, 2900), (4096, 3072), (16384, 8192), (262144, 16384)]
)
def test_the_default_budget_leaves_a_large_machine_to_its_owner(machine_mb, budget_mb):
    assert memory.default_budget(machine_mb) == budget_mb


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"yarn.nodemanager.resource.memory-mb": "512"}, "would wait for ever"),
        ({"mapreduce.map.memory.mb": "4096"}, "would wait for ever"),
        ({"yarn.scheduler.maximum-allocation-mb": "512"}, "below the 768 MB container"),
        ({"mapreduce.map.memory.mb": "2g"}, "whole number of MB"),
    ],
)
def test_sizes_that_cannot_run_a_job_are_refused(overrides, message):
    with pytest.raises(LabError, match=message):
        memory.divide(3072, overrides, [memory.worker_share(3072, overrides)])


@pytest.mark.parametrize(
    ("membership", "limits", "expected_mb"),
    [
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": 3 * GB}, 3072),
        ("0::/", {"memory.max": 4 * GB}, 4096),
        ("4:memory:/a\n0::/", {"memory/a/memory.limit_in_bytes": 5 * GB}, 5120),
        ("4:memory:/a", {"memory/a/memory.limit_in_bytes": 2**63 - 4096}, 8192),
    ],
)
def test_the_tightest_cgroup_limit_counts(tmp_path, membership, limits, expected_mb):
    files = {"proc/meminfo": "MemTotal: 8388608 kB", "proc/self/cgroup": membership}
    for name, text in (files | {f"cgroup/{name}": n for name, n in limits.items()}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert hardware.memory_mb(tmp_path / "proc", tmp_path / "cgroup") == expected_mb
