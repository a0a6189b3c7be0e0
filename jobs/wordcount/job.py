"""Count words: word TAB count.

The mapper emits each word with a 1, and the reducer adds the ones up. Adding can be done in any
order and in stages, so the reducer is also the combiner, which adds up each mapper's ones before
they cross the network. One tutorial shows a combiner's output as <What,1,1,1>; it is <What,3>.
"""

import unicodedata

from pydoop.mapreduce import api, pipes

from hadoop_lab import flow

FOLD_CASE = flow.Option("fold-case", False, 'count "The" and "the" as one word')
STRIP = flow.Option("strip-punctuation", False, "drop punctuation from both ends of each word")


def strip_punctuation(word: str) -> str:
    return word.strip("".join(c for c in word if unicodedata.category(c).startswith("P")))


class Mapper(api.Mapper):
    def __init__(self, context: api.Context) -> None:
        super().__init__(context)
        context.set_status("counting words")
        self.words = context.get_counter("wordcount", "words")
        self.fold_case, self.strip = FOLD_CASE.value, STRIP.value

    def map(self, context: api.Context) -> None:
        words = (context.value.lower() if self.fold_case else context.value).split()
        if self.strip:
            words = [word for word in map(strip_punctuation, words) if word]
        for word in words:
            context.emit(word, 1)
        context.increment_counter(self.words, len(words))


class Reducer(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, sum(context.values))


def __main__() -> None:
    pipes.run_task(pipes.Factory(Mapper, reducer_class=Reducer, combiner_class=Reducer))
