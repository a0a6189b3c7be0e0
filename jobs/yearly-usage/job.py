"""Monthly readings by year: year TAB stated average TAB true mean TAB minimum TAB maximum.

A first job. The mapper turns a row into a key and a value, Hadoop brings each key's values
together, and the reducer sums them up.

The tutorials promise the year of highest use, but print each year whose last column is above 30;
--stated-above 30 gives that list. The last column is an average typed by hand, and in their last
row it is wrong: the months give 36.25 (36.33 for visitors), not 45. So the top year is 1984 (2014).

Input: a year, twelve months, and the stated average if there is one.
"""

from statistics import mean

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

ABOVE = flow.Option(
    "stated-above", None, "write only year TAB stated average, where it is above this", parse=float
)

MONTHS = ["january", "february", "march", "april", "may", "june", "july", "august"]
MONTHS += ["september", "october", "november", "december"]
COLUMNS = {"year": tables.Column(1, tables.whole)}
for place, month in enumerate(MONTHS, start=2):
    COLUMNS[month] = tables.Column(place, tables.number, month[:3], optional=True)
STATED = tables.Column(14, tables.number, "avg", "average", "mean", optional=True)
YEARS = tables.AnyOf(
    tables.Table("years", width=14, stated=STATED, **COLUMNS),
    tables.Table("years", width=13, **COLUMNS),
)


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        row = context.value
        readings = [row[month] for month in MONTHS if row[month] is not None]
        if missing := len(MONTHS) - len(readings):
            context.increment_counter(context.get_counter("years", "months missing"), missing)
        if readings:
            context.emit(row["year"], (row.get("stated"), readings))


class Summary(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        rows = list(context.values)  # usually one
        claims = [stated for stated, _ in rows if stated is not None]
        stated = mean(claims) if claims else None
        months = [reading for _, readings in rows for reading in readings]
        if ABOVE.value is None:
            context.emit(context.key, (stated, f"{mean(months):.4f}", min(months), max(months)))
        elif claims and stated > ABOVE.value:
            context.emit(context.key, stated)


def steps(job: flow.Job) -> None:
    job.write(job.step(job.input, Mapper, Summary, records=YEARS))


def __main__() -> None:
    flow.run(steps)
