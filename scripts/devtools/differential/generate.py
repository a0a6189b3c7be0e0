"""The case of a seed. The weights keep most cases to two or three tasks, each of which is a JVM."""

from devtools.differential import inputs, java_jobs, properties, pydoop_jobs, streaming_jobs
from devtools.differential.case import Case, Dice

_JOBS = {"pydoop": pydoop_jobs, "java": java_jobs, "streaming": streaming_jobs}


def generate(seed: int) -> Case:
    dice = Dice(seed)
    kind = dice.pick({"pydoop": 82, "java": 10, "streaming": 8})
    case = Case(seed, kind, reducers=dice.pick({0: 48, 1: 38, 2: 12, 3: 2}))
    _JOBS[kind].choose_traits(case, dice)
    properties.add_general(case, dice)
    inputs.add(case, dice)
    properties.add_split_sizes(case, dice)
    _JOBS[kind].write_job(case, dice)
    return case
