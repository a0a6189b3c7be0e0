"""Count names by their first letter: letter TAB count.

This shows the shuffle, which brings all the values of one key to one reducer, wherever they were
read. There is no combiner, so "Map output records" is the number that cross the network.

Input: a name, and any other columns.
"""

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables


def initial(name: str) -> str:
    letter = tables.text(name)[0].lower()
    if not letter[0].isalpha():
        raise ValueError("does not start with a letter")
    return letter


NAMES = tables.Table("names", ragged=True, name=tables.Column(1, initial, "names", "employee"))


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        context.emit(context.value["name"], 1)


class Count(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, sum(context.values))


def steps(job: flow.Job) -> None:
    job.write(job.step(job.input, Mapper, Count, records=NAMES))


def __main__() -> None:
    flow.run(steps)
