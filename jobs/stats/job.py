"""Statistics by group: group, count, median, sample SD, population SD, mean, sample variance.

(n, mean, M2), where M2 is the sum of squared distances from the mean, is all that the variance
needs, and two of them merge into one, so a combiner can do most of the work. The median has no such
summary. For it Hadoop sorts each group's values, summaries first (a secondary sort), so that the
reducer knows n and can count to the middle without holding the values.

The tutorial's formula has + for -. The right one, (sum x^2 - N mean^2) / (N - 1), still cancels
badly when the values are large and close; merging does not. One value has no sample SD or variance.

Input: a table with a department or category and a salary or cost, the Udacity purchases (cost by
category), two bare columns, or any table with --group and --value.
"""

from decimal import Decimal
from itertools import islice

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables
from hadoop_lab.flow.tables import Column, Table, label, number

GROUP = flow.Option("group", None, "the column to group by, by name or number")
VALUE = flow.Option("value", None, "the column of numbers, by name or number")

SUMMARY, SINGLE = 0, 1  # in the order in which they reach the reducer


def merge(one: tuple, other: tuple) -> tuple:
    (n1, mean1, m1), (n2, mean2, m2) = one, other
    n, gap = n1 + n2, mean2 - mean1
    return n, mean1 + gap * n2 / n, m1 + m2 + gap * gap * n1 * n2 / n


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        group, value = context.value["group"], Decimal(context.value["value"])
        context.emit(group, (SUMMARY, (1, value, Decimal(0))))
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
        n, mean, m2 = summary
        low = high = entry[1]
        for _, value in islice(context.values, n // 2):
            low, high = high, value
        median = high if n % 2 else (low + high) / 2
        mean = mean if mean * mean > m2.scaleb(-44) else 0  # what rounding left of a zero
        variance = m2 / (n - 1) if n > 1 else None
        figures = median, variance and variance.sqrt(), (m2 / n).sqrt(), mean, variance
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
