"""A step's `records` run in this process on pieces of any size, with its survey."""

import pickle
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from types import SimpleNamespace

from hadoop_lab.task.lines import Lines, TextFile
from hadoop_lab.task.spec import JobError, Piece


@dataclass
class Reading:
    """Runs readers, and is the context of their tasks."""

    files: dict
    piece_size: int = 1 << 40
    job_conf: dict = field(default_factory=dict)
    counters: Counter = field(default_factory=Counter)
    notes: list = field(default_factory=list)
    bytes_read: int = 0
    surveys: int = 0

    def outcome(self, reader):
        """The records with their places, and the counters; or the first fault."""
        sizes = [len(content) for content in self.files.values()]
        try:
            reader = reader.settled(sizes, lambda: -(-max(sizes) // self.piece_size), self._survey)
            found = [
                (name, offset, repr(record), getattr(record, "number", 0))
                for name, offset, record in self.records(reader)
            ]
        except JobError as fault:
            return str(fault)
        return found, +self.counters

    def records(self, reader):
        for name, content in self.files.items():
            for start in range(0, len(content) or 1, self.piece_size):
                length = min(self.piece_size, len(content) - start)
                lines = Lines(self, Piece(name, name, start, length, len(content)), {}, False)
                for offsets, records in TextFile(lines, self).mapper_batches(reader):
                    yield from ((name, *pair) for pair in zip(offsets, records, strict=True))

    def _survey(self, mapper, reducer, records, **_):
        self.surveys += 1
        shuffled, reduced = defaultdict(list), {}
        for _, _, value in self.records(pickle.loads(pickle.dumps(records))):
            mapper.map(None, SimpleNamespace(value=value, emit=lambda k, v: shuffled[k].append(v)))
        for key, values in shuffled.items():
            reducer.reduce(None, SimpleNamespace(key=key, values=values, emit=reduced.__setitem__))
        return reduced

    def read(self, path, offset, size):
        data = self.files[path][offset : offset + size]
        self.bytes_read += len(data)
        return data

    def get_counter(self, group, name):
        return group, name

    def increment_counter(self, counter, amount):
        self.counters[counter] += amount

    def note(self, text):
        self.notes.append(text)

    def progress(self):
        pass
