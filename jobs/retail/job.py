"""An online shop's invoices: report TAB key TAB figure.

revenue: by country, less returns. best-sellers: units by stock code, less returns, with ties kept.
returns: the lines with a negative quantity, their units and their value. --report gives one,
without the first column.

This is CSV as it really comes: commas inside quotes, empty cells, negative quantities. Money is
added as exact decimals. The first step sums, and the second has Hadoop sort each report.

Input: UCI's Online Retail table.
"""

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

REPORTS = ["revenue", "best-sellers", "returns"]
REPORT = flow.Option("report", None, "write only this one", choices=REPORTS)
TOP = flow.Option("top", 10, "how many best sellers to keep", parse=flow.positive)

INVOICE_LINES = tables.Table(
    "invoice lines",
    stock_code=tables.Column(2, tables.label, "product", "sku"),
    quantity=tables.Column(4, tables.whole, "qty"),
    unit_price=tables.Column(6, tables.number, "price"),
    country=tables.Column(8, tables.label),
)


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        line = context.value
        units, value = line["quantity"], line["quantity"] * line["unit_price"]
        context.emit(("revenue", line["country"]), value)
        context.emit(("best-sellers", line["stock_code"]), units)
        if units < 0:
            for what, amount in (("lines", 1), ("units", -units), ("value", -value)):
                context.emit(("returns", what), amount)

    def close(self) -> None:
        for what in ("lines", "units", "value"):  # so that a shop with no returns reports 0
            self.context.emit(("returns", what), 0)


class Sum(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, sum(context.values))


class ByReport(api.Mapper):
    def map(self, context: api.Context) -> None:
        report, key = context.key
        if REPORT.value in (None, report):
            context.emit(report, (flow.Descending(context.value), key))


class LargestFirst(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        report, previous = context.key, None
        for place, ((figure,), key) in enumerate(context.values):
            if report == "best-sellers" and place >= TOP.value and figure != previous:
                break
            is_money = report == "revenue" or (report, key) == ("returns", "value")
            shown = f"{figure:.2f}" if is_money else figure
            context.emit(None if REPORT.value else report, (key, shown))
            previous = figure


def steps(job: flow.Job) -> None:
    sums = job.step(job.input, Mapper, Sum, combiner=Sum, records=INVOICE_LINES)
    job.write(job.step(sums, ByReport, LargestFirst, sort_values=True))


def __main__() -> None:
    flow.run(steps)
