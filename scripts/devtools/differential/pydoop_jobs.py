"""Writes Pydoop jobs.

They keep clear of what docs/runtime.md repairs inside a record: they emit only text and numbers,
and never rely on the order of keys or values. Each is then as right on stock Pydoop as on the kit.
"""

from textwrap import indent

from devtools.differential.case import COUNTER_GROUP, PROGRAMS, Case, Dice

_STATE = {  # lists that outlive a Mapper
    "global-state": "SEEN",
    "class-state": "Mapper.seen",
    "helper-state": "tally.SEEN",
    "builtins-state": 'vars(builtins).setdefault("seen", [])',
}
_KEYS = {"int-keys": "zlib.crc32(text.encode()) - 2**31", "tuple-keys": "(text, len(text))"}
_SHOW_SPLITS = (*_STATE, "split", "task-number", "side-output", "work-file")
_HEAD = """\
import builtins
import os
import zlib

from pydoop.mapreduce import api, pipes

import storage
import tally

SEEN = []


def brief(value):
    text = ascii(value)
    return text if len(text) < 200 else f"{len(text)}:{zlib.crc32(text.encode())}"
"""
_READER = """\
class Reader(api.RecordReader):
    def __init__(self, context):
        super().__init__(context)
        self.records = self.read(context.input_split)

    def next(self):
        return next(self.records)

    def get_progress(self):
        return 0.5

    def read(self, split):
        data = storage.load(self.context, split.filename)
"""
_READ_WHOLE = 'yield len(data), f"{len(data)} {zlib.crc32(data)}"'
_READ_SPLIT = """\
offset = 0
for line in data.splitlines(keepends=True):
    if split.offset <= offset < split.offset + split.length:
        yield offset, line.decode("latin-1")
    offset += len(line)"""
_WRITER = """\
class Writer(api.RecordWriter):
    lines = []

    def emit(self, key, value):
        self.lines.append(f"{brief(key)} = {brief(value)}\\n")

    def close(self):
        storage.save(self.context, self.context.get_default_work_file(".own"), "".join(self.lines))
"""
_PARTITIONER = """\
class Partitioner(api.Partitioner):
    def partition(self, key, reducers):
        return zlib.crc32(key) % reducers
"""
_COMBINER = """\
class Combiner(api.Reducer):
    def reduce(self, context):
        context.emit(context.key, sum(map(int, context.values)))
"""


def choose_traits(case: Case, dice: Dice) -> None:
    case.traits |= dice.some(dict.fromkeys(_STATE, 0.25))
    case.traits |= dice.some({"split": 0.4, "task-number": 0.3, "offsets": 0.6, "counters": 0.5})
    case.traits |= dice.some({"side-input": 0.2, "side-output": 0.12, "work-file": 0.08})
    case.traits |= dice.some({"writer": 0.15, "folder": 0.3})
    if dice.chance(0.18):
        case.traits |= {"reader", dice.choice(["whole-file", "split-aware"])}
    else:
        case.traits |= dice.some({"raw-values": 0.15, "raw-keys": 0.05})
    if case.reducers:
        case.traits |= dice.some({"combiner": 0.4, "text-shuffle": 0.2, "reducer-state": 0.4})
        case.traits |= dice.some({"partitioner": 0.5 if case.reducers > 1 else 0.05})
        case.traits |= {dice.choice(list(_KEYS))} if dice.chance(0.3) else set()


def write_job(case: Case, dice: Dice) -> None:
    if not case.same_splits:
        case.traits -= set(_SHOW_SPLITS)
        if case.has("bz2"):  # in a later split of it, Hadoop's offsets start at a compressed byte
            case.traits.discard("offsets")
    # Stock Pydoop closes a writer before the reducer, and so loses what Reducer.close() emits.
    if not case.same_placement or case.has("writer"):
        case.traits.discard("reducer-state")
    read = _READ_WHOLE if case.has("whole-file") else _READ_SPLIT
    components = {
        "reducer_class=Reducer": case.reducers and _reducer(case),
        "combiner_class=Combiner": case.has("combiner") and _COMBINER,
        "partitioner_class=Partitioner": case.has("partitioner") and _PARTITIONER,
        "record_reader_class=Reader": case.has("reader") and _READER + _body([read]),
        "record_writer_class=Writer": case.has("writer") and _WRITER,
    }
    classes = {role: code for role, code in components.items() if isinstance(code, str)}
    arguments = [f"pipes.Factory({', '.join(['Mapper', *classes])})"]
    arguments += _lines(
        case,
        ("raw-values", "raw_values=True"),
        ("raw-keys", "raw_keys=True"),
        ("text-shuffle", "private_encoding=False"),
    )
    start = f"def __main__():\n    pipes.run_task({', '.join(arguments)})\n"
    case.job_files = {
        "job.py": "\n\n".join([_HEAD, _mapper(case), *classes.values(), start]),
        "tally.py": "SEEN = []\n",
        "storage.py": (PROGRAMS / "storage.py").read_text(),
    }
    if case.has("side-input"):
        case.job_files["stop.txt"] = "the\nnet\n"
    uses_files = case.has("reader", "writer", "side-output", "work-file")
    if uses_files and len(case.inputs) == 1 and dice.chance(0.1):  # it starts a JVM in each task
        case.traits.add("pydoop-hdfs")
        case.properties["differential.pydoop-hdfs"] = "true"


def _lines(case: Case, *choices: tuple[str, str]) -> list[str]:
    return [code for trait, code in choices if case.has(trait)]


def _body(lines: list[str]) -> str:
    return indent("\n".join(lines or ["pass"]), " " * 8) + "\n"


def _mapper(case: Case) -> str:
    states = {trait: place for trait, place in _STATE.items() if case.has(trait)}
    start = ["super().__init__(context)", "self.stop = []", "self.records = 0"]
    start += _lines(
        case,
        ("side-input", 'self.stop = open("stop.txt").read().split()'),
        ("counters", f'self.bytes = context.get_counter("{COUNTER_GROUP}", "length")'),
    )
    # A combiner's spill overwrites context.key in stock Pydoop, so it is read first.
    each = ["key, value = context.key, context.value", "self.records += 1"]
    each += [f"{place}.append(1)" for place in states.values()]
    each += _lines(
        case,
        ("counters", "context.increment_counter(self.bytes, len(value))"),
        ("offsets", 'self.emit(f"at {key!r}", len(value))'),
    )
    each += [
        'self.emit(f"line {brief(value)}", 1)',
        "for word in value.split():",
        "    if word not in self.stop:",
        "        self.emit(brief(word), 1)",
    ]
    end = ["context, split = self.context, self.context.input_split"]
    end += ["name, number = os.path.basename(split.filename), context.get_task_partition()"]
    end += [f'self.emit("{trait}", len({place}) ** 2)' for trait, place in states.items()]
    report = 'f"{name} {self.records}\\n"'
    end += _lines(
        case,
        ("split", 'self.emit(f"split {name} {split.offset}+{split.length}", self.records)'),
        ("task-number", 'self.emit(f"task {number} {name}", 1)'),
        (
            "side-output",
            f'storage.save(context, f"{{context.get_output_dir()}}_side/{{number}}", {report})',
        ),
        (
            "work-file",
            f'storage.save(context, f"{{context.get_work_path()}}/extra-{{number}}", {report})',
        ),
    )
    key = next(iter(_lines(case, *_KEYS.items())), "text")
    return (
        "class Mapper(api.Mapper):\n    seen = []\n\n"
        f"    def __init__(self, context):\n{_body(start)}\n"
        f"    def emit(self, text, number):\n        self.context.emit({key}, number)\n\n"
        f"    def map(self, context):\n{_body(each)}\n"
        f"    def close(self):\n{_body(end)}"
    )


def _reducer(case: Case) -> str:
    start = ["super().__init__(context)"]
    start += _lines(
        case, ("counters", f'self.keys = context.get_counter("{COUNTER_GROUP}", "keys")')
    )
    # How often a combiner runs is not promised, so after one only the sum is.
    result = "sum(map(int, context.values))"
    if not case.has("combiner"):
        result = "brief(sorted(context.values))"
    key = "brief(context.key)" if case.has("text-shuffle") else "context.key"
    each = ["SEEN.append(1)", "tally.SEEN.append(1)", f"context.emit({key}, {result})"]
    each += _lines(case, ("counters", "context.increment_counter(self.keys, 1)"))
    state = 'f"reducer {self.context.get_task_partition()}", len(SEEN) + len(tally.SEEN)'
    end = _lines(case, ("reducer-state", f"self.context.emit({state})"))
    return (
        "class Reducer(api.Reducer):\n"
        f"    def __init__(self, context):\n{_body(start)}\n"
        f"    def reduce(self, context):\n{_body(each)}\n"
        f"    def close(self):\n{_body(end)}"
    )
