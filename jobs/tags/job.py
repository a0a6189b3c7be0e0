"""How often each tag is used: tag TAB count.

A mapper may emit any number of records for one that it reads: here one for each tag in a JSON
object's list, and none for an empty list.

Input: one object a line, with a list of tags.
"""

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

THINGS = tables.JsonLines("things", tags=[tables.label])


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        for tag in context.value["tags"]:
            context.emit(tag, 1)


class Sum(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, sum(context.values))


def steps(job: flow.Job) -> None:
    job.write(job.step(job.input, Mapper, Sum, combiner=Sum, records=THINGS))


def __main__() -> None:
    flow.run(steps)
