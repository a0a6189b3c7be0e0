"""The N largest counts, largest first, with ties kept: item TAB count.

A mapper may keep state between records. Each one here holds its own top N and emits them from
close(), so that the reducer chooses among a few finalists.

The tutorial keeps them in a map keyed by count, which loses all but one of any tie. Here, whatever
ties with the Nth is kept, so there may be more than N lines.

Input: item, count, such as wordcount's output. There "total" is a word like any other, so such a
row is left out only if it equals all the other rows together.
"""

import heapq
from collections.abc import Iterator
from itertools import chain

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

TOP = flow.Option("top", 10, "how many to keep", parse=flow.positive)

COUNTS = tables.Table(
    "counts",
    verbatim=True,
    item=tables.Column(1, tables.text, "word", "name", "key", "title"),
    count=tables.Column(2, tables.number, "value", "total", "views"),
)


class Leaders:
    def __init__(self) -> None:
        self.counts, self.items, self.size = [], {}, 0  # a heap; the items that have each count

    def add(self, item: str, count: float) -> None:
        if count not in self.items:
            heapq.heappush(self.counts, count)
        self.items.setdefault(count, []).append(item)
        self.size += 1
        while self.size - len(self.items[self.counts[0]]) >= TOP.value:
            self.size -= len(self.items.pop(heapq.heappop(self.counts)))

    def __iter__(self) -> Iterator[tuple]:
        for count in sorted(self.counts, reverse=True):
            yield from ((item, count) for item in sorted(self.items[count]))


class Mapper(api.Mapper):
    def __init__(self, context: api.Context) -> None:
        super().__init__(context)
        self.leaders, self.rows, self.sum = Leaders(), 0, 0

    def map(self, context: api.Context) -> None:
        item, count = context.value["item"], context.value["count"]
        if item.lower() in tables.TOTALS:
            context.emit("all", ([], [(item, count)], 0, 0))
        else:
            self.leaders.add(item, count)
            self.rows, self.sum = self.rows + 1, self.sum + count

    def close(self) -> None:
        self.context.emit("all", (list(self.leaders), [], self.rows, self.sum))


class Largest(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        finalists, totals, rows, sums = zip(*context.values, strict=True)
        leaders, totals = Leaders(), list(chain(*totals))
        if totals and sum(rows) > 1 and sum(count for _, count in totals) == sum(sums):
            context.note(f"Left out {min(totals)[0]!r}, which is the sum of the other rows.")
            totals = []
        for item, count in chain(*finalists, totals):
            leaders.add(item, count)
        for item, count in leaders:
            context.emit(item, count)


def steps(job: flow.Job) -> None:
    job.write(job.step(job.input, Mapper, Largest, records=COUNTS))


def __main__() -> None:
    flow.run(steps)
