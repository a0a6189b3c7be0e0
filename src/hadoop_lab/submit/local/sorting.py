"""The local shuffle: sorted runs on disk, merged for each reducer."""

import heapq
import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import itemgetter
from pathlib import Path

Pair = tuple[bytes, bytes]

_BATCH_BYTES = 1 << 17
_OPEN_RUNS = 64


class Sorter:
    def __init__(self, folder: Path, name: str, budget: int) -> None:
        self.folder, self.name, self.budget = folder, name, budget
        self.partitions: defaultdict[int, list[Pair]] = defaultdict(list)
        self.size = self.spills = 0

    def add(self, partitions: list[int], keys: list[bytes], values: list[bytes]) -> None:
        for partition, pair in zip(partitions, zip(keys, values, strict=True), strict=True):
            self.partitions[partition].append(pair)
        self.size += sum(map(len, keys)) + sum(map(len, values)) + 130 * len(keys)
        if self.size > self.budget:
            self.spill()

    def spill(self) -> None:
        for partition, pairs in self.partitions.items():
            pairs.sort(key=itemgetter(0))
            (self.folder / str(partition)).mkdir(exist_ok=True)
            _write(self.folder / str(partition) / f"{self.name}-{self.spills:06}", pairs)
        self.partitions.clear()
        self.size, self.spills = 0, self.spills + 1


def _in_batches(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    batch, size = [], 0
    for pair in pairs:
        batch.append(pair)
        size += len(pair[0]) + len(pair[1]) + 100
        if size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _write(run: Path, pairs: Iterable[Pair]) -> None:
    with run.open("wb") as file:
        for batch in _in_batches(pairs):
            pickle.dump(batch, file, 5)


def _read(run: Path) -> Iterator[Pair]:
    with run.open("rb") as file:
        while file.peek(1):
            yield from pickle.load(file)
    run.unlink()


def _merge(runs: list[Path]) -> Iterable[Pair]:
    return heapq.merge(*map(_read, runs), key=itemgetter(0))


def merged(folder: Path, partition: int) -> Iterator[list[bytes]]:
    """Keys alternating with values, in order of key."""
    runs = sorted((folder / str(partition)).glob("*"))
    while len(runs) > _OPEN_RUNS:
        groups = [runs[start : start + _OPEN_RUNS] for start in range(0, len(runs), _OPEN_RUNS)]
        runs = [group[0].with_name(f"{group[0].name}+") for group in groups]
        for run, group in zip(runs, groups, strict=True):
            _write(run, _merge(group))
    for batch in _in_batches(_merge(runs)):
        yield list(chain.from_iterable(batch))
