"""A Streaming job's mapper, combiner and reducer: stream.py ROLE TRAIT..."""

import os
import sys
from itertools import groupby
from pathlib import Path

role, *traits = sys.argv[1:]


def setting(name: str) -> str:
    return os.environ[name.replace(".", "_")]


def run_mapper() -> int:
    stop = Path("stop.txt").read_bytes().split() if "side-input" in traits else []
    lines = sys.stdin.buffer.readlines()
    for line in lines:
        print(f"line {line!r}\t1")
        for word in line.split():
            if word not in stop:
                print(f"{word!r}\t1")
    if "split" in traits:
        name = os.path.basename(setting("mapreduce.map.input.file"))
        size = setting("mapreduce.map.input.length")
        print(f"split {name!a} {size}\t{len(lines)}")
    return len(lines)


def run_reducer() -> int:
    pairs = [line.rstrip("\n").split("\t") for line in sys.stdin]
    sums = [(key, sum(int(n) for _, n in group)) for key, group in groupby(pairs, lambda p: p[0])]
    for key, total in sums:
        print(f"{key}\t{total}")
    return len(sums)


count = run_mapper() if role == "mapper" else run_reducer()
if role != "combiner":
    if "task-number" in traits:
        print(f"{role} {setting('mapreduce.task.partition')}\t{count}")
    if "counters" in traits:
        print(f"reporter:counter:differential,{role},{count}", file=sys.stderr)
