"""The Udacity exercises on shop sales: report TAB key TAB figure.

category: sales by category. store: the highest sale in each store. total: all sales, and their
number. weekday: the mean sale by day of the week. --report gives one, without the first column.

Four questions share one pass over the data, because the report is part of the key. They share one
summary too, (count, sum, highest), which can be combined in stages, as a mean cannot.

Input: date, time, store, category, cost, payment.
"""

from collections.abc import Iterator

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

REPORTS = ["category", "store", "total", "weekday"]
REPORT = flow.Option("report", None, "write only this one", choices=REPORTS)


def summarise(summaries: Iterator[tuple]) -> tuple:
    count, total, highest = next(summaries)
    for more, amount, high in summaries:
        count, total, highest = count + more, total + amount, max(highest, high)
    return count, total, highest


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        sale = context.value
        keys = {"category": sale["category"], "store": sale["store"], "total": "sales"}
        if "date" in sale:
            keys["weekday"] = f"{sale['date']:%A}"
        for report, key in keys.items():
            if REPORT.value in (None, report):
                context.emit((report, key), (1, sale["cost"], sale["cost"]))


class Subtotal(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, summarise(context.values))


class Report(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        (report, key), (count, total, highest) = context.key, summarise(context.values)
        figure = {"store": highest, "weekday": total / count}.get(report, total)
        heading = None if REPORT.value else report
        context.emit(heading, (key, f"{figure:.{4 if report == 'weekday' else 2}f}"))
        if report == "total":
            context.emit(heading, ("count", count))


def steps(job: flow.Job) -> None:
    columns = {
        "store": tables.Column(3, tables.label, "city", "shop"),
        "category": tables.Column(4, tables.label, "item"),
        "cost": tables.Column(5, tables.number, "amount", "price", "sales"),
    }
    if REPORT.value in (None, "weekday"):
        columns["date"] = tables.Column(1, tables.date)
    sales = tables.Table("purchases", width=6, **columns)
    job.write(job.step(job.input, Mapper, Report, combiner=Subtotal, records=sales))


def __main__() -> None:
    flow.run(steps)
