"""Count lines, words and bytes: what TAB count.

Each mapper adds up its own split and emits three numbers when it closes, so the reducer has next to
nothing to do. Bytes are those stored, which the split knows. Unlike the Unix tool, this counts a
last line that has no line break.
"""

from pydoop.mapreduce import api, pipes


class Mapper(api.Mapper):
    def __init__(self, context: api.Context) -> None:
        super().__init__(context)
        self.counts = {"lines": 0, "words": 0, "bytes": context.input_split.length}

    def map(self, context: api.Context) -> None:
        self.counts["lines"] += 1
        self.counts["words"] += len(context.value.split())

    def close(self) -> None:
        for what, count in self.counts.items():
            self.context.emit(what, count)


class Sum(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, sum(context.values))


def __main__() -> None:
    pipes.run_task(pipes.Factory(Mapper, reducer_class=Sum))
