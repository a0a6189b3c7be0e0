"""The friends that each two friends have in common: person TAB person TAB friend,friend...

A key can be a pair. Each person sends their whole list to every pair that they are in, and sorting
the pair makes (A, B) and (B, A) one key. Its reducer gets just two lists, and intersects them.

A first step gathers those lists, so the input may also be edges, and a friendship that only one
side lists counts for both.

Input: "A -> B C D", or one friendship a line.
"""

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables


class BothWays(api.Mapper):
    def map(self, context: api.Context) -> None:
        person, friends = context.value
        for friend in friends:
            if friend != person:
                context.emit(person, friend)
                context.emit(friend, person)


class Gather(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, sorted(set(context.values)))


class Pairs(api.Mapper):
    def map(self, context: api.Context) -> None:
        for friend in context.value:
            context.emit(tuple(sorted((context.key, friend))), context.value)


class InCommon(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        ours, theirs = context.values
        context.emit(context.key, ",".join(sorted(set(ours) & set(theirs))))


def steps(job: flow.Job) -> None:
    friends = job.step(job.input, BothWays, Gather, records=tables.links)
    job.write(job.step(friends, Pairs, InCommon))


def __main__() -> None:
    flow.run(steps)
