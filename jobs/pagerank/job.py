"""PageRank, until it settles: node TAB rank.

Iteration: each round is one MapReduce job, whose output is the next one's input. A node sends equal
shares of its rank along its links, and its links to itself, so that the graph survives the round.
The rank of dangling nodes, which have no links, is spread evenly, or it would leak away.

Counters carry two sums back to the loop: the dangling rank, and how far the ranks moved.

Input: one link a line, or each node followed by the nodes that it links to.
"""

import math

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

ITERATIONS = flow.Option("iterations", None, "run exactly this many rounds", parse=flow.positive)
TOLERANCE = flow.Option("tolerance", 1e-7, "stop once the ranks move less than this in all")
DAMPING = 0.85
ONE = 10**18  # counters hold whole numbers


def count(context: api.Context, name: str, amount: float) -> None:
    context.increment_counter(context.get_counter("pagerank", name), round(amount))


class Links(api.Mapper):
    def map(self, context: api.Context) -> None:
        node, targets = context.value
        context.emit(node, targets)
        for target in targets:
            context.emit(target, [])


class Graph(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        links = sorted(set().union(*context.values))
        count(context, "nodes", 1)
        count(context, "dangling nodes", not links)
        context.emit(context.key, (None, links))  # no rank until the nodes are counted


class Share(api.Mapper):
    def map(self, context: api.Context) -> None:
        rank, links = context.value
        rank = rank or 1 / context.side["nodes"]
        context.emit(context.key, (rank, links))
        for target in links:
            context.emit(target, rank / len(links))


class Collect(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        shares = [context.side["dangling"] / context.side["nodes"]]
        for value in context.values:
            if isinstance(value, tuple):
                before, links = value
            else:
                shares.append(value)
        rank = (1 - DAMPING) / context.side["nodes"] + DAMPING * math.fsum(shares)
        count(context, "moved * 1e18", abs(rank - before) * ONE)
        count(context, "dangling * 1e18", 0 if links else rank * ONE)
        context.emit(context.key, (rank, links))


class Ranks(api.Mapper):
    def map(self, context: api.Context) -> None:
        context.emit(context.key, f"{context.value[0]:.12g}")


def steps(job: flow.Job) -> None:
    start = job.step(job.input, Links, Graph, records=tables.links)
    nodes = start.counters["pagerank", "nodes"]

    def advance(state: tuple) -> tuple:
        graph, dangling = state
        graph = job.step(graph, Share, Collect, side={"nodes": nodes, "dangling": dangling})
        return graph, graph.counters.get(("pagerank", "dangling * 1e18"), 0) / ONE

    def settled(_: tuple, state: tuple) -> bool:
        return state[0].counters.get(("pagerank", "moved * 1e18"), 0) / ONE < TOLERANCE.value

    first = start, start.counters.get(("pagerank", "dangling nodes"), 0) / nodes
    graph, _ = job.iterate(advance, first, until=settled, limit=200, rounds=ITERATIONS.value)
    job.write(job.step(graph, Ranks))


def __main__() -> None:
    flow.run(steps)
