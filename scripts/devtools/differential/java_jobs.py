"""Java jobs: programs/Generated.java, which does what its traits say."""

from devtools.differential.case import Case, Dice

# What a task can leave behind in its JVM.
JVM_STATE = ("static-state", "system-property", "locale", "time-zone", "temporary-file")
_VALUES = ("long-value", "own-value", "map-value", "object-value", "tuple-value")


def choose_traits(case: Case, dice: Dice) -> None:
    case.traits |= dice.some({"old-api": 0.4, "split": 0.5, "counters": 0.6, "side-input": 0.3})
    if dice.chance(0.45):
        case.traits |= dice.some(dict.fromkeys(JVM_STATE, 0.5))
        case.reducers = max(case.reducers, 1)  # so that there is a later task
    if case.reducers:
        case.traits |= dice.some({"combiner": 0.4, "partitioner": 0.4, "own-key": 0.4})
        case.traits.add(dice.choice(_VALUES))


def write_job(case: Case, dice: Dice) -> None:
    case.job_files = {"stop.txt": "the\nnet\n"}
    case.properties["mapreduce.job.maps"] = "1"  # which Hadoop's local runner insists on
    case.properties["differential.traits"] = ",".join(sorted(case.traits))
