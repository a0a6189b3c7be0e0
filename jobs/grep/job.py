"""The lines that match a regular expression.

A map-only job: with no reducer there is no shuffle, and each mapper writes a part file of its own.
The default pattern is the one in Apache's tutorial, which searches Hadoop's own settings.
"""

import re

from pydoop.mapreduce import api, pipes

from hadoop_lab import flow


def expression(text: str) -> str:
    try:
        return re.compile(text).pattern
    except re.error as fault:
        raise ValueError(f"not a regular expression ({fault})") from None


PATTERN = flow.Option("pattern", "dfs[a-z.]+", "what to look for", parse=expression)
IGNORE_CASE = flow.Option("ignore-case", False, "let capitals match small letters")
INVERT = flow.Option("invert", False, "keep the lines that do not match")


class Mapper(api.Mapper):
    def __init__(self, context: api.Context) -> None:
        super().__init__(context)
        self.pattern = re.compile(PATTERN.value, re.IGNORECASE if IGNORE_CASE.value else 0)

    def map(self, context: api.Context) -> None:
        if bool(self.pattern.search(context.value)) != INVERT.value:
            context.emit(context.value, None)


def __main__() -> None:
    pipes.run_task(pipes.Factory(Mapper))
