"""Java jobs: programs/Generated.java, which does what its traits say."""

from devtools.differential.case import Case, Dice

_LEFTOVERS = {
    "system-property": "SystemProperty",
    "locale": "DefaultLocale",
    "time-zone": "DefaultTimeZone",
    "temporary-file": "TemporaryFile",
}
_VALUES = {
    "long-value": "Plain",
    "own-value": "Own",
    "map-value": "InMap",
    "object-value": "InObject",
    "tuple-value": "InTuple",
}
JVM_STATE = ("static-state", *_LEFTOVERS)
# What docs/speed.md says that uber mode leaves to containers.
NEED_CONTAINERS = ("system-property", "locale", "time-zone", "object-value")


def choose_traits(case: Case, dice: Dice) -> None:
    case.traits |= dice.some({"old-api": 0.4, "split": 0.5, "counters": 0.6, "side-input": 0.3})
    if dice.chance(0.45):
        case.traits |= dice.some({it: 0.2 if it in NEED_CONTAINERS else 0.7 for it in JVM_STATE})
        case.reducers = max(case.reducers, 1)  # so that there is a later task
    if case.reducers:
        case.traits |= dice.some({"combiner": 0.4, "partitioner": 0.4, "own-key": 0.4})
        case.traits.add(dice.choice(list(_VALUES)))


def write_job(case: Case, dice: Dice) -> None:
    case.job_files = {"stop.txt": "the\nnet\n"}
    case.properties["mapreduce.job.maps"] = "1"  # which Hadoop's local runner insists on
    case.properties["differential.traits"] = ",".join(sorted(case.traits))
    values = next((name for trait, name in _VALUES.items() if case.has(trait)), "Plain")
    case.properties["differential.values"] = f"Values${values}"
    if leftovers := [f"Leftovers${name}" for trait, name in _LEFTOVERS.items() if case.has(trait)]:
        case.properties["differential.leftovers"] = ",".join(leftovers)
