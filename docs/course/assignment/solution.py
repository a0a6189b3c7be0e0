"""The mean for each city. Sums and counts can be combined; means cannot."""

from pydoop.mapreduce import api, pipes


def add(pairs):
    totals, counts = zip(*pairs, strict=True)
    return sum(totals), sum(counts)


class Mapper(api.Mapper):
    def map(self, context):
        city, degrees = context.value.split()
        context.emit(city, (float(degrees), 1))


class Combiner(api.Reducer):
    def reduce(self, context):
        context.emit(context.key, add(context.values))


class Reducer(api.Reducer):
    def reduce(self, context):
        total, count = add(context.values)
        context.emit(context.key, total / count)


def __main__():
    pipes.run_task(pipes.Factory(Mapper, reducer_class=Reducer, combiner_class=Combiner))
