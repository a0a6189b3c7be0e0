"""Sorts lines by their first field, so every record crosses the shuffle."""

from pydoop.mapreduce import api, pipes


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        context.emit(*context.value.split("\t", 1))


class Reducer(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        for value in context.values:
            context.emit(context.key, value)


def __main__() -> None:
    pipes.run_task(pipes.Factory(Mapper, Reducer))
