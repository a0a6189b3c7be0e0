"""The word count with no combiner."""

from count import Mapper, Reducer
from pydoop.mapreduce import pipes


def __main__() -> None:
    pipes.run_task(pipes.Factory(Mapper, Reducer))
