"""k-means by Lloyd's algorithm: cluster TAB size TAB sum of squared distances TAB centre...

Iteration with side data. The points stay where they are, and each round sends the k centres to
every mapper, which gives each point to the nearest. The reducer's means are the next centres.
All sums are exact, so that no split or order can tip a point into another cluster.

The first centres are evenly spaced among the points, sorted by the sum of their coordinates.

Input: a table whose columns of numbers are the coordinates.
"""

import math
from fractions import Fraction

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

K = flow.Option("k", 3, "the number of clusters", parse=flow.positive)
ITERATIONS = flow.Option("iterations", None, "run exactly this many rounds", parse=flow.positive)
COLUMNS = flow.Option("columns", None, "use only these, by name or number, such as 2,3")


class Points(api.Mapper):
    def map(self, context: api.Context) -> None:
        point = context.value.get("point") or list(context.value.values())
        context.emit((sum(point), *point), 1)


class Count(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, sum(context.values))


class Assign(api.Mapper):
    def map(self, context: api.Context) -> None:
        (_, *point), times, centres = context.key, context.value, context.side
        if len(point) != len(centres[0]):
            raise flow.JobError("The files differ in their columns of numbers. Use --columns.")
        distance, nearest = min((math.dist(point, each), i) for i, each in enumerate(centres))
        context.emit(nearest, tuple(times * x for x in (1, Fraction(distance**2), *point)))


class Add(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        totals = next(context.values)
        for more in context.values:
            totals = tuple(a + b for a, b in zip(totals, more, strict=True))
        context.emit(context.key, totals)


def steps(job: flow.Job) -> None:
    chosen = COLUMNS.value.split(",") if COLUMNS.value else []
    columns = {f"column {each}": tables.Column.chosen(each, tables.number) for each in chosen}
    table = tables.Table("points", **(columns or {"point": tables.Rest(tables.number)}))
    points = job.step(job.input, Points, Count, combiner=Count, records=table, reducers=1)
    total = sum(1 for _ in points)
    if total < K.value:
        raise flow.JobError(
            f"{total} different point(s) cannot make {K.value} clusters. Lower --k."
        )
    places = {(total - 1) * i // max(K.value - 1, 1) for i in range(K.value)}
    spaced = [key[1:] for place, (key, _) in enumerate(points) if place in places]

    def advance(state: tuple) -> tuple:
        centres, _ = state
        moved, facts = list(centres), [(0, 0)] * len(centres)  # an empty cluster stays put
        for i, (size, squares, *sums) in job.step(points, Assign, Add, combiner=Add, side=centres):
            moved[i] = [float(x / size) for x in sums]
            facts[i] = size, max(0, squares - size * math.dist(moved[i], centres[i]) ** 2)
        return moved, facts

    start = [list(map(float, point)) for point in spaced], None
    centres, facts = job.iterate(
        advance, start, until=lambda old, new: old[0] == new[0], rounds=ITERATIONS.value
    )
    rows = [(*fact, *centre) for fact, centre in zip(facts, centres, strict=True)]
    job.write_records([(i, tuple(f"{x:.12g}" for x in row)) for i, row in enumerate(rows)])


def __main__() -> None:
    flow.run(steps)
