"""Count the words of tweets: word TAB count.

The four stages of the tutorial: tokenize and filter in the mapper, count in the combiner, and
aggregate in the reducer. A tweet may hold line breaks inside its quotes, so a record is not a line,
and a split may start in the middle of one. The table reader sees to that.

Words are put in lower case, and #tags keep their sign. Links, @mentions, numbers and the commonest
small words are dropped.

Input: id, text, and any other columns.
"""

import html
import re

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

TWEETS = tables.Table("tweets", full_text=tables.Column(2, tables.text, "text", "tweet", "content"))
UNWANTED = re.compile(
    "a|an|and|are|as|at|be|by|for|from|in|is|it|of|on|or|our|rt|that|the|this|to|we|with|you"
)


def tokenize(text: str) -> list[str]:
    text = re.sub(r"https?://\S+|@\w+", " ", html.unescape(text).lower().replace("\u2019", "'"))
    return re.findall(r"#?\w+(?:'\w+)*", text)


class Words(api.Mapper):
    def map(self, context: api.Context) -> None:
        for word in tokenize(context.value["full_text"]):
            if not (word.isdecimal() or UNWANTED.fullmatch(word)):
                context.emit(word, 1)


class Sum(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, sum(context.values))


def steps(job: flow.Job) -> None:
    job.write(job.step(job.input, Words, Sum, combiner=Sum, records=TWEETS))


def __main__() -> None:
    flow.run(steps)
