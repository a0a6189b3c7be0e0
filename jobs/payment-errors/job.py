"""The exceptions in a payment service's log, by type: exception TAB count.

One log entry can be many lines: a message, a stack trace, and "Caused by" with another. Counting
lines would count one failure several times. So a function gathers lines into entries, each starting
at a time stamp, and an entry belongs to the split that it starts in.

Input: a log whose entries start with a date, as Log4j and Logback write them.
"""

import re
from collections.abc import Iterator

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

ROOT_CAUSE = flow.Option(
    "root-cause", False, 'count the last "Caused by", not the exception itself'
)

START = re.compile(r"\[?(?:[A-Z]{4,7}\]?\s+\[?)?\d{2,4}[-/]\d\d[-/]\d{2,4}[ T]\d\d:\d\d")
NAME = r"((?:[\w$]++\.)*+[A-Z][\w$]*(?:Exception|Error))"
THROWN = re.compile(rf"^(?:Caused by: )?{NAME}(?::|\s*$)")  # at the head of a stack trace
MENTIONED = re.compile(rf"(?<![\w$.]){NAME}(?::(?!\d)|\s*$)")  # in a message with no trace


def entries(file: flow.TextFile) -> Iterator[tuple]:
    tally, start, lines = tables.Tally(file, "entries"), None, []
    for number, (offset, line) in enumerate(file, start=1):
        if START.match(line):
            if lines:
                yield start, lines
            start, lines = offset, [line]
            tally.read(offset)
        elif lines:
            lines.append(line)
        elif line.strip():
            tally.skip(offset, number, line, "no line with a time stamp comes before it")
    if lines:
        yield start, lines


class Exceptions(api.Mapper):
    def map(self, context: api.Context) -> None:
        message, *trace = context.value
        chain = [name for line in trace for name in THROWN.findall(line)]
        chain = MENTIONED.findall(message)[:1] + chain
        if chain:
            context.emit(chain[-1] if ROOT_CAUSE.value else chain[0], 1)


class Sum(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, sum(context.values))


def steps(job: flow.Job) -> None:
    job.write(job.step(job.input, Exceptions, Sum, combiner=Sum, records=entries))


def __main__() -> None:
    flow.run(steps)
