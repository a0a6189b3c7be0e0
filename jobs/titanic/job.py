"""The mean age of those who died on the Titanic: sex TAB mean age.

A mean of means is not the mean, so the reducer cannot be the combiner. The mapper emits a sum and
a count, which do add up in stages, and only the reducer divides. Names hold commas inside quotes,
which is why the rows are read as CSV and not with split(",").

The tutorial repeats the previous age for survivors and for missing ages, and divides whole numbers.
Here those rows are left out, which gives 25.046875 for women and 31.618056 for men.

Input: Kaggle's passenger list, with survived, sex and age in columns 2, 5 and 6.
"""

from collections.abc import Iterable

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

PASSENGERS = tables.Table(
    "passengers",
    width=12,
    survived=tables.Column(2, tables.yes_no),
    sex=tables.Column(5, tables.sex, "gender"),
    age=tables.Column(6, tables.number),
)


def add_up(pairs: Iterable[tuple]) -> tuple:
    years = people = 0
    for more_years, more_people in pairs:
        years, people = years + more_years, people + more_people
    return years, people


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        passenger = context.value
        if not passenger["survived"]:
            context.emit(passenger["sex"], (passenger["age"], 1))


class Subtotal(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, add_up(context.values))


class Mean(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        years, people = add_up(context.values)
        context.emit(context.key, f"{years / people:.6f}")


def steps(job: flow.Job) -> None:
    job.write(job.step(job.input, Mapper, Mean, combiner=Subtotal, records=PASSENGERS))


def __main__() -> None:
    flow.run(steps)
