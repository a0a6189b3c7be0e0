"""The commonest words that are not stop words, with ties kept: word TAB count.

Two chained steps: the first counts, and the second has Hadoop sort the counts and keeps the top.
The stop words are a side file, which travels with the job and is read once by each mapper.
Words are runs of letters, in lower case; markers such as <unk> are left out.
"""

import re
from pathlib import Path

from pydoop.mapreduce import api

from hadoop_lab import flow

TOP = flow.Option("top", 20, "how many words to keep", parse=flow.positive)
STOP_WORDS = flow.Option("stop-words", Path("stop-words.txt"), "a file of words to leave out")


def words(text: str) -> list[str]:
    text = re.sub(r"</?\w+>", " ", text.lower().replace("\u2019", "'"))
    return re.findall(r"[^\W\d_]+(?:'[^\W\d_]+)*", text)


class Words(api.Mapper):
    def __init__(self, context: api.Context) -> None:
        super().__init__(context)
        self.stop_words = set(words(STOP_WORDS.value.read_text("utf-8", "surrogateescape")))

    def map(self, context: api.Context) -> None:
        for word in words(context.value):
            if word not in self.stop_words:
                context.emit(word, 1)


class Sum(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, sum(context.values))


class ByCount(api.Mapper):
    def map(self, context: api.Context) -> None:
        context.emit("all", (-context.value, context.key))


class Top(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        previous = None
        for place, (minus_count, word) in enumerate(context.values):
            if place >= TOP.value and minus_count != previous:
                break
            context.emit(word, -minus_count)
            previous = minus_count


def steps(job: flow.Job) -> None:
    counts = job.step(job.input, Words, Sum, combiner=Sum)
    job.write(job.step(counts, ByCount, Top, sort_values=True, reducers=1))


def __main__() -> None:
    flow.run(steps)
