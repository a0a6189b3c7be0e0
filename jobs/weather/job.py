"""Hot days and cold days: date TAB hot TAB maximum, or date TAB cold TAB minimum.

A map-only job, about missing values. The station writes -9999.0 where it has no reading. The
tutorial takes its fields at fixed places, which cuts off the sign, and so reports each such day as
hot. Here they are counted as missing: Fairbanks in 2021 had 0 hot, 273 cold and 88 missing days.

Input: NOAA's daily USCRN records, with the date, maximum and minimum in columns 2, 6 and 7.
"""

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

HOT = flow.Option("hot", 30.0, "a day is hot if its maximum is above this")
COLD = flow.Option("cold", 15.0, "a day is cold if its minimum is below this")

NO_READING = (None, -9999)
DAYS = tables.Table(
    "days",
    width=28,
    date=tables.Column(2, tables.date, "day"),
    max=tables.Column(6, tables.real, "t daily max", "tmax", "maximum", "high", optional=True),
    min=tables.Column(7, tables.real, "t daily min", "tmin", "minimum", "low", optional=True),
)


class Mapper(api.Mapper):
    def __init__(self, context: api.Context) -> None:
        super().__init__(context)
        self.days = {kind: context.get_counter("days", kind) for kind in ("hot", "cold", "missing")}

    def map(self, context: api.Context) -> None:
        day = context.value
        if day["max"] in NO_READING or day["min"] in NO_READING:
            context.increment_counter(self.days["missing"], 1)
        if day["max"] not in NO_READING and day["max"] > HOT.value:
            self.report(context, "hot", day["max"])
        if day["min"] not in NO_READING and day["min"] < COLD.value:
            self.report(context, "cold", day["min"])

    def report(self, context: api.Context, kind: str, temperature: float) -> None:
        context.increment_counter(self.days[kind], 1)
        context.emit(f"{context.value['date']:%Y%m%d}", (kind, temperature))


def steps(job: flow.Job) -> None:
    job.write(job.step(job.input, Mapper, records=DAYS))


def __main__() -> None:
    flow.run(steps)
