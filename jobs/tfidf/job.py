"""How much each word marks each document: word TAB document TAB count/length * log10(N/df).

Three steps, because the formula needs three groupings: by word and document for the count, by
document for its length, and by word for df, the number of documents that have it. Each of the N
files is a document. The tutorials leave the logarithm's base unstated; it is 10 here.
"""

import math
import re

from pydoop.mapreduce import api

from hadoop_lab import flow


class Words(api.Mapper):
    def map(self, context: api.Context) -> None:
        for word in re.findall(r"\w+(?:['\u2019]\w+)*", context.value.lower()):
            context.emit((context.input_split.filename, word), 1)


class Sum(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, sum(context.values))


class ByDocument(api.Mapper):
    def map(self, context: api.Context) -> None:
        document, word = context.key
        context.emit(document, (word, context.value))


class Frequencies(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        counts = dict(context.values)
        length = sum(counts.values())
        for word, count in counts.items():
            context.emit(word, (context.key, count / length))


class Weights(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        documents, folder = context.side
        found = sorted(context.values)
        for document, frequency in found:
            weight = frequency * math.log10(documents / len(found))
            context.emit(context.key, (document.removeprefix(folder), f"{weight:.12g}"))


def steps(job: flow.Job) -> None:
    documents = len(dict(job.input.files))
    counts = job.step(job.input, Words, Sum, combiner=Sum)
    frequencies = job.step(counts, ByDocument, Frequencies)
    job.write(job.step(frequencies, reducer=Weights, side=(documents, job.input.folder)))


def __main__() -> None:
    flow.run(steps)
