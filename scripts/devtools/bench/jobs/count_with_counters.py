"""The word count, with counters for lines and for capitalised words."""

from count import Reducer
from pydoop.mapreduce import api, pipes


class Mapper(api.Mapper):
    def __init__(self, context: api.Context) -> None:
        super().__init__(context)
        self.lines = context.get_counter("Text", "Lines")
        self.capitalised = context.get_counter("Text", "Capitalised words")

    def map(self, context: api.Context) -> None:
        context.increment_counter(self.lines, 1)
        for word in context.value.split():
            if word[0].isupper():
                context.increment_counter(self.capitalised, 1)
            context.emit(word, 1)


def __main__() -> None:
    pipes.run_task(pipes.Factory(Mapper, Reducer, combiner_class=Reducer))
