"""Sort lines, in one order across all the part files.

The shuffle sorts each reducer's keys, so the job needs only to make each line a key. But the usual
partitioner scatters keys by their hash. With total_order, a first pass samples the keys and cuts
them into ranges, one for each reducer: try --reducers 3. The order is that of `LC_ALL=C sort`.
"""

from pydoop.mapreduce import api

from hadoop_lab import flow

REVERSE = flow.Option("reverse", False, "sort from last to first")


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        context.emit(flow.Descending(context.value) if REVERSE.value else context.value, 1)


class Repeat(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        line = context.key.value if REVERSE.value else context.key
        for _ in context.values:
            context.emit(line, None)


def steps(job: flow.Job) -> None:
    job.write(job.step(job.input, Mapper, Repeat, total_order=True))


def __main__() -> None:
    flow.run(steps)
