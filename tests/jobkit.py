"""Small jobs, written inside tests."""

import tempfile
import textwrap
from pathlib import Path

import pytest

_HEAD = "from pydoop.mapreduce import api, pipes\nfrom hadoop_lab import flow\n"
_COMPONENTS = {
    "Reducer": "reducer_class",
    "Combiner": "combiner_class",
    "Partitioner": "partitioner_class",
    "Reader": "record_reader_class",
    "Writer": "record_writer_class",
}
SUM = """
class Reducer(api.Reducer):
    def reduce(self, context):
        context.emit(context.key, sum(context.values))
"""
WORDS = """
class Mapper(api.Mapper):
    def map(self, context):
        for word in context.value.split():
            context.emit(word, 1)
"""
LINES = """
class Mapper(api.Mapper):
    def map(self, context):
        context.emit(context.key, context.value)
"""
FIELDS = {"hlab.output.tuples-as-fields": "true"}
SPLIT_SIZE = "mapreduce.input.fileinputformat.split.maxsize"

here_and_on_cluster = pytest.mark.parametrize("on_cluster", [False, True], ids=["local", "cluster"])


def one_record_reader(value):
    """A Reader whose one record has the value of this expression."""
    return f"""
class Reader(api.RecordReader):
    done = False
    def next(self):
        if self.done:
            raise StopIteration
        self.done = True
        return 0, {value}
    def get_progress(self):
        return 1
"""


def write_job(folder, *parts, arguments=""):
    """A job file of these classes. `steps`, or else the classes' names, decide how it starts."""
    code = _HEAD + "\n".join(map(textwrap.dedent, parts))
    if "def steps(" in code:
        start = "flow.run(steps)"
    else:
        roles = "".join(f", {role}={n}" for n, role in _COMPONENTS.items() if f"class {n}(" in code)
        start = f"pipes.run_task(pipes.Factory(Mapper{roles}), {arguments})"
    path = Path(tempfile.mkdtemp(dir=folder), "job.py")
    path.write_text(f"{code}\ndef __main__():\n    {start}\n")
    return path
