"""Join two tables on a key: key TAB the first table's other columns TAB the second's.

Reduce-side: each row is tagged with its table, and the shuffle brings a key's rows together, where
the reducer pairs them. Map-side (--map-side): the second table, if it is small, is sent to every
task as Hadoop's distributed cache would send it, and there is no shuffle.

The tutorial joins the two headers as if they were data, and keeps the CR of Windows line ends in
the middle of its rows. Both are dropped here.

Input: two tables, as two INPUTs or one folder of two files. The key is the first column, or in the
second table the column with the same heading. Keys are compared as text.
"""

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

HOW = flow.Option("how", "inner", "unmatched rows to keep", choices=["inner", "left", "outer"])
ON = flow.Option("on", None, "the key's column, by name or number")
RIGHT_ON = flow.Option("right-on", None, "the key's column in the second table, if it differs")
MAP_SIDE = flow.Option("map-side", False, "hold the second table in each mapper's memory")

LEFT, RIGHT = 0, 1
MAP_SIDE_ROWS = 1_000_000


class Tag(api.Mapper):
    def map(self, context: api.Context) -> None:
        row = context.value
        context.emit(row["key"], (context.side, row["others"]))
        if heading := row.headings.get("key"):
            context.increment_counter(context.get_counter("keyed by", heading), 1)


def pair(context: api.Context, lefts: list, rights: list, blanks: dict) -> None:
    if HOW.value != "inner":
        rights = rights or [blanks[RIGHT]]
    if HOW.value == "outer":
        lefts = lefts or [blanks[LEFT]]
    for left in lefts:
        for right in rights:
            context.emit((context.key, *left, *right), None)
    context.increment_counter(context.get_counter("join", "rows written"), len(lefts) * len(rights))


class Pair(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        rows = [], []
        for tag, row in context.values:
            rows[tag].append(row)
        pair(context, sorted(rows[LEFT]), sorted(rows[RIGHT]), context.side)


class LookUp(api.Mapper):
    def map(self, context: api.Context) -> None:
        small, blanks = context.side
        pair(context, [context.value[1]], small.get(context.key, []), blanks)


def tagged(
    job: flow.Job, data: flow.Data, tag: int, name: str, choice: str, headings: tuple = ()
) -> flow.Data:
    key = tables.Column.chosen(choice or "1", tables.key, prefer=() if choice else headings)
    table = tables.Table(name, key=key, others=tables.Rest())
    return job.step(data, Tag, records=table, side=tag)


def steps(job: flow.Job) -> None:
    inputs = job.inputs if len(job.inputs) > 1 else [data for _, data in job.input.files]
    if len(inputs) != 2:
        raise flow.JobError(f"A join takes two tables, not {len(inputs)}. Name LEFT RIGHT OUTPUT.")
    if MAP_SIDE.value and HOW.value == "outer":
        raise flow.JobError("No mapper can tell which rows none matched. Drop --map-side.")
    left = tagged(job, inputs[LEFT], LEFT, "first table", ON.value)
    headings = [heading for group, heading in left.counters if group == "keyed by"]
    right = tagged(job, inputs[RIGHT], RIGHT, "second table", RIGHT_ON.value or ON.value, headings)
    blanks = None
    if HOW.value != "inner":
        blanks = [[""] * len(row) for _, (_, row) in (next(iter(left)), next(iter(right)))]
    if MAP_SIDE.value:
        if right.counters["second table", "rows read"] > MAP_SIDE_ROWS:
            raise flow.JobError(f"--map-side holds at most {MAP_SIDE_ROWS:,} rows. Drop it.")
        small = {}
        for key, (_, row) in right:
            small.setdefault(key, []).append(row)
        counters = job.write(job.step(left, LookUp, side=(small, blanks)))
    else:
        counters = job.write(job.step([left, right], reducer=Pair, side=blanks))
    if not counters.get(("join", "rows written")):
        job.say("No key is in both tables. If it is not their first column, name it with --on.")


def __main__() -> None:
    flow.run(steps)
