"""The documents that each word is in: word TAB document,document...

A mapper can ask its input split which file it is reading. Each file is a document, named by its
path below the folder that they all share. Words are runs of letters and digits, in lower case.
"""

import re

from pydoop.mapreduce import api

from hadoop_lab import flow


class Mapper(api.Mapper):
    def __init__(self, context: api.Context) -> None:
        super().__init__(context)
        self.document = context.input_split.filename.removeprefix(context.side)

    def map(self, context: api.Context) -> None:
        for word in set(re.findall(r"\w+(?:['\u2019]\w+)*", context.value.lower())):
            context.emit(word, self.document)


class Distinct(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        for document in set(context.values):
            context.emit(context.key, document)


class Postings(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, ",".join(sorted(set(context.values))))


def steps(job: flow.Job) -> None:
    job.write(job.step(job.input, Mapper, Postings, combiner=Distinct, side=job.input.folder))


def __main__() -> None:
    flow.run(steps)
