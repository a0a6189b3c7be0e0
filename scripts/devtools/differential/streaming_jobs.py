"""Streaming jobs: programs/stream.py, or Unix commands."""

from devtools.differential.case import PROGRAMS, Case, Dice


def choose_traits(case: Case, dice: Dice) -> None:
    if dice.chance(0.2):
        case.traits.add("unix")
        return
    case.traits |= dice.some({"split": 0.5, "task-number": 0.5, "counters": 0.6, "side-input": 0.4})
    if case.reducers:
        case.traits |= dice.some({"combiner": 0.4, "partitioner": 0.4})


def write_job(case: Case, dice: Dice) -> None:
    case.job_files = {"stream.py": (PROGRAMS / "stream.py").read_text(), "stop.txt": "the\nnet\n"}
    case.properties["mapreduce.job.maps"] = "1"  # which Hadoop's local runner insists on
    roles = ["mapper"] + ["combiner"] * case.has("combiner") + ["reducer"] * bool(case.reducers)
    unix = {"mapper": dice.choice(["cat", "wc -c"]), "reducer": "cut -f1"}
    for role in roles:
        script = " ".join(["python stream.py", role, *sorted(case.traits)])
        case.options += [f"-{role}", unix[role] if case.has("unix") else script]
    if case.has("partitioner"):
        case.options += ["-partitioner", "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"]
        case.properties["mapreduce.partition.keypartitioner.options"] = "-k1.3,1.4"
