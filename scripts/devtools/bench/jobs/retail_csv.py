"""What the library's `retail` writes, by the csv module and Pydoop's plain API, in one step."""

import csv
from collections import Counter, defaultdict
from decimal import Decimal

from pydoop.mapreduce import api, pipes

TOP = 10


class Mapper(api.Mapper):
    open_row = ""

    def map(self, context: api.Context) -> None:
        line, self.open_row = self.open_row + context.value, ""
        if line.count('"') % 2:
            self.open_row = f"{line}\n"
        elif not line.startswith("InvoiceNo,"):
            _, code, _, quantity, _, price, _, country = next(csv.reader([line]))
            units = int(quantity)
            value = units * Decimal(price)
            context.emit(("revenue", country), value)
            context.emit(("best-sellers", code), units)
            if units < 0:
                for what, amount in (("lines", 1), ("units", -units), ("value", -value)):
                    context.emit(("returns", what), amount)


class Sum(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, sum(context.values))


class Reports(api.Reducer):
    def __init__(self, context: api.Context) -> None:
        super().__init__(context)
        self.reports = defaultdict(Counter)

    def reduce(self, context: api.Context) -> None:
        report, key = context.key
        self.reports[report][key] += sum(context.values)

    def close(self) -> None:
        _, least = self.reports["best-sellers"].most_common(TOP)[-1]
        for report, figures in self.reports.items():
            for key, figure in figures.most_common():
                if report == "revenue" or (report, key) == ("returns", "value"):
                    self.context.emit(report, f"{key}\t{figure:.2f}")
                elif report == "returns" or figure >= least:
                    self.context.emit(report, f"{key}\t{figure}")


def __main__() -> None:
    pipes.run_task(pipes.Factory(Mapper, Reports, combiner_class=Sum))
