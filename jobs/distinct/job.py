"""Each different line once, like `sort -u`.

The shuffle does the work: equal keys meet in one call of the reducer, which ignores their values.
As the combiner, it also drops each mapper's repeats before they cross the network.
"""

from pydoop.mapreduce import api, pipes


class Mapper(api.Mapper):
    def map(self, context: api.Context) -> None:
        context.emit(context.value, None)


class Once(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, None)


def __main__() -> None:
    pipes.run_task(pipes.Factory(Mapper, reducer_class=Once, combiner_class=Once))
