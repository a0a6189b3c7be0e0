"""The best-paid employee over several files: name TAB salary.

A search. Every record gets the same key, so that one call of the reducer sees them all. The
combiner first picks each mapper's winners, so only a few records cross the network. Ties are
kept, and someone who is in several files is given once.

Input: name, salary.
"""

from collections.abc import Iterable

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

EMPLOYEES = tables.Table(
    "employees",
    name=tables.Column(1, tables.label, "employee"),
    salary=tables.Column(2, tables.number, "pay", "wage"),
)


def best_paid(employees: Iterable[tuple]) -> Iterable[tuple]:
    top, names = None, set()
    for name, salary in employees:
        if top is None or salary > top:
            top, names = salary, set()
        if salary == top:
            names.add(name)
    return [(name, top) for name in sorted(names)]


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        context.emit("all", (context.value["name"], context.value["salary"]))


class Finalists(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        for employee in best_paid(context.values):
            context.emit(context.key, employee)


class Winners(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        for name, salary in best_paid(context.values):
            context.emit(name, salary)


def steps(job: flow.Job) -> None:
    job.write(job.step(job.input, Mapper, Winners, combiner=Finalists, records=EMPLOYEES))


def __main__() -> None:
    flow.run(steps)
