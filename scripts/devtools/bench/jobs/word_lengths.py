"""Tuple keys and float values, with a combiner. Halves add up exactly in any order."""

from pydoop.mapreduce import api, pipes


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        for word in context.value.split():
            context.emit((word[0], len(word)), len(word) / 2)


class Reducer(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, sum(context.values))


def __main__() -> None:
    pipes.run_task(pipes.Factory(Mapper, Reducer, combiner_class=Reducer))
