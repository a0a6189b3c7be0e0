"""A word count whose mappers take long enough for a worker to be lost while they run."""

import socket
import time

from pydoop.mapreduce import api, pipes


class Mapper(api.Mapper):
    def __init__(self, context):
        super().__init__(context)
        context.increment_counter(context.get_counter("hosts", socket.gethostname()), 1)
        time.sleep(context.job_conf.get_int("nap", 0))

    def map(self, context):
        for word in context.value.split():
            context.emit(word, 1)


class Reducer(api.Reducer):
    def reduce(self, context):
        context.emit(context.key, sum(context.values))


def __main__():
    pipes.run_task(pipes.Factory(Mapper, Reducer))
