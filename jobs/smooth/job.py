"""A moving average of a series, or a mean filter over an image: position TAB mean.

A value's neighbours may be in another split, where its mapper cannot see them. So each value is
sent to every position whose window holds it, and the reducer averages what arrives. Windows are
centred, and shrink at edges and gaps. A position that has no value of its own gets no result.

Input: USCRN weather (each day's maximum), two columns (a date or whole number, and a value), or an
image as rows of numbers, whose positions are row TAB column, from 0.
"""

from datetime import date, timedelta
from itertools import product

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables
from hadoop_lab.flow.tables import Column, Table, number


def odd(text: str) -> int:
    if flow.positive(text) % 2 == 0 or int(text) > 999:
        raise ValueError("not an odd number up to 999")
    return int(text)


WINDOW = flow.Option("window", 3, "the window's width, an odd number", parse=odd)
IMAGE = flow.Option("image", False, "read even two columns as an image")

VALUE = Column(2, number, optional=True)
MAXIMUM = Column(6, number, "t daily max", "tmax", "max", optional=True)
PIXELS = Table("image", pixels=tables.Rest(number))
ANY = tables.AnyOf(
    Table("series", width=28, date=Column(2, tables.date), value=MAXIMUM),
    Table("series", width=2, date=Column(1, tables.date, "day"), value=VALUE),
    Table("series", width=2, position=Column(1, tables.whole, "time", "year", "x"), value=VALUE),
    PIXELS,
)


class Scatter(api.Mapper):
    def map(self, context: api.Context) -> None:
        row, reach = context.value, range(-(WINDOW.value // 2), WINDOW.value // 2 + 1)
        if "pixels" in row:
            for (x, pixel), dy, dx in product(enumerate(row["pixels"]), reach, reach):
                context.emit((row.number - 1 + dy, x + dx), (pixel, dy == dx == 0))
        elif row["value"] in (None, -9999):
            context.increment_counter(context.get_counter("series", "missing values"), 1)
        else:
            for step in reach:
                near = row["date"] + timedelta(step) if "date" in row else row["position"] + step
                context.emit(near, (row["value"], step == 0))


class Mean(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        values, is_own = zip(*context.values, strict=True)
        position = f"{context.key:%Y%m%d}" if isinstance(context.key, date) else context.key
        if any(is_own):
            context.emit(position, f"{float(sum(values) / len(values)):.12g}")


def steps(job: flow.Job) -> None:
    rows = PIXELS if IMAGE.value else ANY
    counters = job.write(job.step(job.input, Scatter, Mean, records=rows))
    if counters.get(("image", "rows read")) and len(job.input.files) > 1:
        raise flow.JobError("A row's place in an image is its place in the file. Give one file.")


def __main__() -> None:
    flow.run(steps)
