"""The share of users who mention any keyword: users, mentioning and share, each TAB its figure.

Counting posts would give talkative users more weight. So the first step reduces each user to yes or
no, and the second counts the answers. The keywords are a side file: one word or phrase a line, or
several with commas between, matched as whole words in any letter case.

Input: user, text.
"""

import re
from pathlib import Path

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables

KEYWORDS = flow.Option("keywords", Path("keywords.txt"), "a file of the topic's keywords")

POSTS = tables.Table(
    "posts",
    user=tables.Column(1, tables.label, "user id", "username", "author", "name"),
    text=tables.Column(2, tables.text, "post", "message", "tweet", "full text", optional=True),
)


class Mentions(api.Mapper):
    def __init__(self, context: api.Context) -> None:
        super().__init__(context)
        listed = re.split("[\n,]", KEYWORDS.value.read_text("utf-8-sig", "surrogateescape"))
        phrases = [r"\s+".join(map(re.escape, each.split())) for each in listed if each.strip()]
        if not phrases:
            raise flow.JobError(f"{KEYWORDS.value.name} has no keywords. Put one on each line.")
        self.topic = re.compile(rf"(?<!\w)({'|'.join(phrases)})(?!\w)", re.IGNORECASE)

    def map(self, context: api.Context) -> None:
        post = context.value
        context.emit(post["user"], bool(self.topic.search(post["text"] or "")))


class Ever(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, any(context.values))


class Together(api.Mapper):
    def map(self, context: api.Context) -> None:
        context.emit("all", context.value)


class Share(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        users = mentioning = 0
        for answer in context.values:
            users, mentioning = users + 1, mentioning + answer
        context.emit("users", users)
        context.emit("mentioning", mentioning)
        context.emit("share", f"{mentioning / users:.6g}")


def steps(job: flow.Job) -> None:
    users = job.step(job.input, Mentions, Ever, combiner=Ever, records=POSTS)
    job.write(job.step(users, Together, Share, reducers=1))


def __main__() -> None:
    flow.run(steps)
