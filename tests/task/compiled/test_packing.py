"""Gathering a mapper's output loses and changes nothing, compiled or not."""

import pytest

from hadoop_lab.task.compiled.packing import Buffer
from hadoop_lab.task.compiled.packs import unpack
from hadoop_lab.task.keys import CompactKeys
from hadoop_lab.task.spec import MB
from tests.task.compiled import gathering


@pytest.mark.parametrize("seed", range(30))
def test_a_buffer_gives_back_what_was_emitted(seed):
    gathering.check(seed, 300)


def test_so_does_the_compiled_one_with_enough_keys_for_its_shortcuts(installed):
    assert installed.run("python", gathering.__file__, "8").stdout == "so\n"


def test_a_buffer_keeps_to_its_budget_and_sends_small_packs():
    packs = []
    buffer = Buffer(CompactKeys(), 8 * MB, lambda full: packs.append(list(full.packs())))
    values = [[f"{n:05}" * 20_000] for n in range(200)]  # 20 MB, hidden from a shallow sizeof
    for value in values:
        buffer.emit("hot", value)
    buffer.flush()
    assert len(packs) == 3
    assert max(len(pack) for spill in packs for _, pack in spill) <= MB
    assert [value for spill in packs for _, pack in spill for value in unpack(pack)] == values
