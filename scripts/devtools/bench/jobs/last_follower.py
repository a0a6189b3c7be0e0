"""Text values, with a combiner: of the words that follow a word, the last in the alphabet."""

from itertools import pairwise

from pydoop.mapreduce import api, pipes


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        for word, follower in pairwise(context.value.split()):
            context.emit(word, follower)


class Reducer(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, max(context.values))


def __main__() -> None:
    pipes.run_task(pipes.Factory(Mapper, Reducer, combiner_class=Reducer))
