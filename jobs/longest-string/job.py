"""The longest line, or all that tie for it.

A question about the whole input needs one key, so that one call of the reducer sees every
candidate. That would send all the data to one machine, were it not for the combiner, which passes
on only each mapper's longest. Length is in characters.
"""

from collections.abc import Iterable

from pydoop.mapreduce import api, pipes


def longest(lines: Iterable[str]) -> Iterable[str]:
    length, found = 0, set()
    for line in lines:
        if len(line) > length:
            length, found = len(line), set()
        if len(line) == length:
            found.add(line)
    return sorted(found)


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        context.emit("all", context.value)


class Finalists(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        for line in longest(context.values):
            context.emit(context.key, line)


class Winners(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        for line in longest(context.values):
            context.emit(line, None)


def __main__() -> None:
    pipes.run_task(pipes.Factory(Mapper, reducer_class=Winners, combiner_class=Finalists))
