"""The top salary for each gender, in three age bands: gender TAB salary.

A partitioner chooses each key's reducer, and so its output file: part 0 has the ages up to 20,
part 1 those from 21 to 30, and part 2 the rest. So this job always has three reducers.

The tutorial says "below 20" but tests <= 20, which this follows. One copy of it keeps the maximum
in a field that it never resets, so that one gender's top salary can be given to the next.

Input: id, name, age, gender, salary.
"""

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

EMPLOYEES = tables.Table(
    "employees",
    age=tables.Column(3, tables.number),
    gender=tables.Column(4, tables.sex, "sex"),
    salary=tables.Column(5, tables.number, "pay", "wage"),
)


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        row = context.value
        band = 0 if row["age"] <= 20 else 1 if row["age"] <= 30 else 2
        context.emit((band, row["gender"].capitalize()), row["salary"])


class ByAge(api.Partitioner):
    def partition(self, key: bytes, reducers: int) -> int:
        band, _ = key.value
        return band


class Highest(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        _, gender = context.key
        context.emit(gender, max(context.values))


def steps(job: flow.Job) -> None:
    job.write(
        job.step(job.input, Mapper, Highest, records=EMPLOYEES, partitioner=ByAge, reducers=3)
    )


def __main__() -> None:
    flow.run(steps)
