"""Statistics by group: group, count, median, sample SD, population SD, mean, sample variance.

(n, sum x, sum x^2) is all that the variance needs, and two of them add up, so a combiner can do
most of the work. The median has no such summary. For it Hadoop sorts each group's values, summaries
first (a secondary sort), so that the reducer knows n and can count to the middle without holding
the values.

The tutorial's formula has + for -. The right one, (sum x^2 - N mean^2) / (N - 1), cancels badly in
floats when the values are large and close, so the sums are exact. One value has no sample SD or
variance.

Input: a table with a department or category and a salary or cost, the Udacity purchases (cost by
category), two bare columns, or any table with --group and --value.
"""

from decimal import MAX_PREC, Context, Decimal
from itertools import islice

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables
from hadoop_lab.flow.tables import Column, Table, label, number

GROUP = flow.Option("group", None, "the column to group by, by name or number")
VALUE = flow.Option("value", None, "the column of numbers, by name or number")

SUMMARY, SINGLE = 0, 1  # in the order in which they reach the reducer
EXACT = Context(prec=MAX_PREC)


def merge(one: tuple, other: tuple) -> tuple:
    return tuple(map(EXACT.add, one, other))


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        group, value = context.value["group"], Decimal(context.value["value"])
        context.emit(group, (SUMMARY, (1, value, EXACT.multiply(value, value))))
        context.emit(group, (SINGLE, value))


class Merge(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        summary = None
        for tag, value in context.values:
            if tag == SINGLE:
                context.emit(context.key, (tag, value))
            else:
                summary = merge(summary, value) if summary else value
        if summary:
            context.emit(context.key, (SUMMARY, summary))


class Describe(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        _, summary = next(context.values)
        while (entry := next(context.values))[0] == SUMMARY:
            summary = merge(summary, entry[1])
        n, total, squares = int(summary[0]), *summary[1:]
        m2 = EXACT.subtract(EXACT.multiply(n, squares), EXACT.multiply(total, total)) / n
        low = high = entry[1]
        for _, value in islice(context.values, n // 2):
            low, high = high, value
        median = high if n % 2 else (low + high) / 2
        variance = m2 / (n - 1) if n > 1 else None
        figures = median, variance and variance.sqrt(), (m2 / n).sqrt(), total / n, variance
        shown = ("" if x is None else f"{float(x):.15g}" for x in figures)
        context.emit(context.key, (n, *shown))


def table(group_at: int, value_at: int, width: int) -> Table:
    group = Column(group_at, label, "department", "category", "key")
    value = Column(value_at, number, "annual salary", "salary", "cost", "amount", "price")
    return Table(
        "values",
        width=width,
        group=Column.chosen(GROUP.value, label) if GROUP.value else group,
        value=Column.chosen(VALUE.value, number) if VALUE.value else value,
    )


def steps(job: flow.Job) -> None:
    rows = tables.AnyOf(table(4, 5, width=6), table(1, 2, width=2))
    job.write(job.step(job.input, Mapper, Describe, combiner=Merge, records=rows, sort_values=True))


def __main__() -> None:
    flow.run(steps)
