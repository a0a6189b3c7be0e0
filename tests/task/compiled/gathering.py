"""Random records through a Buffer, against plain lists. It runs in either Python."""

import enum
import random
import sys
from collections import defaultdict

from hadoop_lab.task.compiled import packing
from hadoop_lab.task.compiled.packs import in_batches, unpack
from hadoop_lab.task.compiled.values import SortedInput
from hadoop_lab.task.keys import CompactKeys
from hadoop_lab.task.ordering import ordered

# Short keys are told apart by two numbers, of eight letters each.
WORDS = [f"{'x' * n}{end}" for n in (0, 1, 7, 8, 15, 16) for end in ("", "\0", "\x7f", "é", "y")]
OTHER_KEYS = [
    1,
    1.0,
    True,
    None,
    ("a", 2),
    [3],
    {4: 5},
    b"x",
    "\udcff",
    enum.StrEnum("Word", "y").y,
]
VALUES = [1, 1.0, True, "1", b"1", None, [1], (1, "é"), 2**70, "\udc80", -0.0]


class Reducing:
    def __init__(self):
        self.found = defaultdict(list)

    def reduce(self, context):
        self.found[ordered(context.key)] += map(repr, context.values)


def check(seed, records):
    dice, keys = random.Random(seed), CompactKeys()
    expected, combined, reduced, packs = defaultdict(list), Reducing(), Reducing(), []

    def drain(full):
        packs.extend(full.packs())
        for combined.key, combined.values in full.items():
            combined.reduce(combined)

    buffer = packing.Buffer(keys, dice.choice([3000, 1 << 20, 1 << 27]), drain)
    usual, mixed = dice.choice(VALUES), dice.choice([0, 0.01, 0.7])
    pool = WORDS + OTHER_KEYS + [str(n) for n in range(dice.choice([0, 300, records]))]
    for _ in range(records):
        key = dice.choice(pool) if dice.random() < 0.6 else "hot"
        value = dice.choice(VALUES) if dice.random() < mixed else usual
        buffer.emit(key, value)
        expected[ordered(key)].append(repr(value))
    buffer.flush()
    packs.sort(key=lambda pair: pair[0])
    given = SortedInput(in_batches(packs), keys, unpack)
    given.reduce_each(reduced.reduce, reduced)
    for found in (combined.found, reduced.found):
        assert found.keys() == expected.keys(), seed
        assert all(sorted(found[key]) == sorted(expected[key]) for key in found), seed
    assert (buffer.records, given.records, given.groups) == (records, records, len(expected))


if __name__ == "__main__":
    for number in range(int(sys.argv[1])):
        check(number, 150_000)
    print(packing.__file__.rpartition(".")[2])
