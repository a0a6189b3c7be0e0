"""Right, but it has no combiner."""

from pydoop.mapreduce import api, pipes


class Mapper(api.Mapper):
    def map(self, context):
        city, degrees = context.value.split()
        context.emit(city, float(degrees))


class Reducer(api.Reducer):
    def reduce(self, context):
        values = list(context.values)
        context.emit(context.key, sum(values) / len(values))


def __main__():
    pipes.run_task(pipes.Factory(Mapper, reducer_class=Reducer))
