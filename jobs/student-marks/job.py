"""Each student's total marks: name TAB total.

JSON lines suit MapReduce: every line is a whole record, so a file can be split anywhere. The job
is word count with another key and value.

Input: one object a line, with a name and marks.
"""

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

RESULTS = tables.JsonLines("results", name=tables.label, marks=tables.number)


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        context.emit(context.value["name"], context.value["marks"])


class Sum(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, sum(context.values))


def steps(job: flow.Job) -> None:
    job.write(job.step(job.input, Mapper, Sum, combiner=Sum, records=RESULTS))


def __main__() -> None:
    flow.run(steps)
