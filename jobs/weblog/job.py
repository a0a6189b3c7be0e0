"""A web server's hits, and its visitors: report TAB key TAB count.

page, address, status and day count hits. visitors counts each day's different addresses that had a
valid request, one with a status below 400. --report gives one, without the first column.

A log is parsed with one regular expression, and the lines that do not fit are counted, not guessed
at. Visitors take a second step: the first leaves one record for each day and address.

Input: the Common or Combined Log Format. Days are the server's own.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cache

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

REPORTS = ["page", "address", "status", "day", "visitors"]
REPORT = flow.Option("report", None, "write only this one", choices=REPORTS)

HIT = re.compile(
    r"\s*+(?P<address>\S++)\s[^\[]++\[(?P<day>[^:\]]++)[^\]]*+\]\s+"
    r'"(?P<request>(?:[^"\\]|\\.)*+)"\s+(?P<status>\d{3})\b'
)


@cache
def iso_day(day: str) -> str:
    return datetime.strptime(day, "%d/%b/%Y").date().isoformat()


def parse(line: str) -> dict:
    if not (found := HIT.match(line)):
        raise ValueError("it is not in the Common Log Format")
    _, page, *_ = [*found["request"].split(), "-", "-"]  # a request may be empty
    page = re.sub(r"^https?://[^/]*", "", page) or "/"
    day = iso_day(found["day"])
    return {"page": page, "address": found["address"], "status": found["status"], "day": day}


def hits(file: flow.TextFile) -> Iterator[tuple]:
    tally = tables.Tally(file, "hits")
    for number, (offset, line) in enumerate(file, start=1):
        if offset >= file.end:
            break
        if file.owns(offset) and line.strip():
            try:
                hit = parse(line)
            except ValueError as reason:
                tally.skip(offset, number, line, reason)
            else:
                tally.read(offset)
                yield offset, hit


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        hit = context.value
        for report, key in hit.items():
            context.emit((report, key), 1)
        if hit["status"] < "400":
            context.emit(("visitors", hit["day"], hit["address"]), 1)


class Sum(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, sum(context.values))


class OncePerVisitor(api.Mapper):
    def map(self, context: api.Context) -> None:
        report, key, *address = context.key
        if REPORT.value in (None, report):
            context.emit(key if REPORT.value else (report, key), 1 if address else context.value)


def steps(job: flow.Job) -> None:
    counts = job.step(job.input, Mapper, Sum, combiner=Sum, records=hits)
    job.write(job.step(counts, OncePerVisitor, Sum, combiner=Sum))


def __main__() -> None:
    flow.run(steps)
