"""Random jobs give a plain model's answer, and the same bytes locally and on the cluster."""

import random
from collections import defaultdict
from itertools import pairwise

import pytest

from tests.jobkit import SPLIT_SIZE, write_job

JOB = """
class Mapper(api.Mapper):
    def map(self, context):
        for key, value in eval(context.value):
            context.emit(key, [value])

class Merge(api.Reducer):
    def reduce(self, context):
        context.emit(context.key, [item for items in context.values for item in items])

class Reducer(api.Reducer):
    def reduce(self, context):
        values = sorted(repr(item) for items in context.values for item in items)
        context.emit(repr(context.key), repr(values))
"""
COUNTED = ("MAP_INPUT_RECORDS", "MAP_OUTPUT_RECORDS", "REDUCE_INPUT_GROUPS", "REDUCE_INPUT_RECORDS")


def make_case(seed, folder):
    chance = random.Random(seed)

    def number():
        return chance.choice([int, float, lambda n: n / 4, lambda n: n * 10**20, bool])(
            chance.randint(-9, 9)
        )

    def text():
        return "".join(chance.choices("ab \0é😀", k=chance.randrange(4)))

    key = [number, text, lambda: (text()[:1], number())][seed % 3]
    lines = [
        [(key(), chance.choice([number, text, lambda: None])()) for _ in range(chance.randrange(5))]
        for _ in range(300)
    ]
    groups = defaultdict(list)
    for line in lines:
        for each, value in line:
            groups[each].append(repr(value))
    cuts = sorted([0, len(lines), *chance.sample(range(len(lines)), 2)])
    files = [list(map(repr, lines[start:end])) for start, end in pairwise(cuts)]
    job = write_job(folder, JOB, "class Combiner(Merge): pass" * (seed % 2))
    settings = {"reducers": chance.randint(1, 4), "properties": {SPLIT_SIZE: 4000}}
    return [job, *files], settings, {each: sorted(values) for each, values in groups.items()}


def check(result, model):
    found = {}
    for part in result.parts.values():
        rows = [tuple(map(eval, line.split(b"\t"))) for line in part.splitlines()]
        assert all(a[0] < b[0] for a, b in pairwise(rows))
        found.update(rows)
    assert found == model and len(result.lines) == len(model)
    assert result.count("MAP_INPUT_RECORDS") == 300
    assert result.count("MAP_OUTPUT_RECORDS") == sum(map(len, model.values()))
    assert (
        result.count("REDUCE_INPUT_GROUPS") == result.count("REDUCE_OUTPUT_RECORDS") == len(model)
    )


@pytest.mark.parametrize("seed", range(12))
def test_local(run_job, tmp_path, seed):
    arguments, settings, model = make_case(seed, tmp_path)
    check(run_job(*arguments, **settings, on_cluster=False), model)


@pytest.mark.parametrize(
    "seed", [2, 3, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 10))]
)
def test_cluster(run_job, tmp_path, seed):
    arguments, settings, model = make_case(seed, tmp_path)
    local = run_job(*arguments, **settings, on_cluster=False)
    real = run_job(*arguments, **settings, on_cluster=True, uber=seed < 8)
    check(real, model)
    assert real.parts == local.parts
    assert list(map(real.count, COUNTED)) == list(map(local.count, COUNTED))
