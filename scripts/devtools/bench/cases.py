"""What is measured. A case takes a trial and returns one figure, where less is better."""

import filecmp
import sys
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from devtools.bench import engines, grading
from devtools.bench.contender import Command
from devtools.bench.trial import Trial
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.errors import LabError

Case = Callable[[Trial], float]
Job = Callable[[Trial, str, str], Command]

JOBS = Path(__file__).with_name("jobs")
PYTHON = Cache().runtime / "bin" / "python"
IDLE_SECONDS = 10


def pydoop(name: str, reducers: int = 1) -> Job:
    job = JOBS / f"{name}.py"
    return lambda trial, source, target: trial.cluster.pydoop_command(job, source, target, reducers)


def java(trial: Trial, source: str, target: str) -> Command:
    return ["hadoop", "jar", trial.jar("hadoop-mapreduce-examples"), "wordcount", source, target]


def streaming(trial: Trial, source: str, target: str) -> Command:
    script = JOBS / "count_streaming.py"
    return [
        *("hadoop", "jar", trial.jar("hadoop-streaming"), "-files", script),
        *("-mapper", f"{PYTHON} {script.name} map", "-reducer", f"{PYTHON} {script.name} reduce"),
        *("-cmdenv", "LC_ALL=C.UTF-8", "-input", source, "-output", target),
    ]


def mrjob(name: str) -> Job:
    return lambda trial, source, target: [
        *(sys.executable, JOBS / f"{name}_mrjob.py", "-r", "hadoop", "--python-bin", PYTHON),
        *("--output-dir", f"hdfs://{target}", f"hdfs://{source}"),
    ]


def job(command: Job, input_name: str, question: str = "", times: int = 1) -> Case:
    """Jobs that ask one question of one input must write the same records."""

    def case(trial: Trial) -> float:
        source, targets = trial.uploaded(input_name), [trial.new_path() for _ in range(times)]
        seconds = trial.seconds_for(*(command(trial, source, target) for target in targets))
        for target in targets:
            trial.check_output(f"{input_name} {question}".strip(), target)
        trial.dfs("-rm", "-r", *targets)
        return seconds / times

    return case


def local_count(*prefix: str) -> Case:
    def case(trial: Trial) -> float:
        target = trial.cluster.root.with_name("counts")
        run: Command = ["hlab", "run", "--local", "--overwrite", JOBS / "count.py"]
        seconds = trial.seconds_for([*prefix, *run, trial.inputs.get("big"), target])
        trial.note_records("big", list(target.glob("part-*")))
        return seconds

    return case


def pagerank_iteration(trial: Trial) -> float:
    def seconds(iterations: int) -> float:
        paths = [trial.uploaded("graph"), trial.new_path()]
        return trial.seconds_for(["hlab", "run", "pagerank", f"--iterations={iterations}", *paths])

    return (seconds(6) - seconds(1)) / 5


def shell(arguments: Callable[[Trial], Command]) -> Case:
    return lambda trial: trial.seconds_for(["hdfs", "dfs", *arguments(trial)])


def put(input_name: str) -> Case:
    def case(trial: Trial) -> float:
        target = trial.new_path()
        seconds = trial.seconds_for(["hdfs", "dfs", "-put", trial.inputs.get(input_name), target])
        trial.dfs("-rm", "-r", target)
        return seconds

    return case


def get_gigabyte(trial: Trial) -> float:
    copy = trial.cluster.root / "noise"
    seconds = trial.seconds_for(
        ["hdfs", "dfs", "-get", f"{trial.uploaded('gigabyte')}/noise", copy]
    )
    if not filecmp.cmp(copy, trial.inputs.get("gigabyte") / "noise", shallow=False):
        raise LabError(f"{copy} differs from what was put")
    copy.unlink()
    return seconds


def restart(trial: Trial) -> float:
    trial.uploaded("books")
    trial.cluster.stop()
    return trial.seconds(trial.cluster.start)


def stop_after_a_job(trial: Trial) -> float:
    job(java, "tiny")(trial)
    seconds = trial.seconds(trial.cluster.stop)
    trial.cluster.start()
    return seconds


def idle_megabytes(trial: Trial) -> float:
    """Taken after the small jobs, so with whatever they left warm."""
    time.sleep(IDLE_SECONDS)
    return sum(psutil.Process(pid).memory_info().rss for pid in trial.cluster.pids()) / 2**20


def idle_percent_of_a_core(trial: Trial) -> float:
    processes = [psutil.Process(pid) for pid in trial.cluster.pids()]
    before = sum(sum(process.cpu_times()[:2]) for process in processes)
    time.sleep(IDLE_SECONDS)
    return (sum(sum(it.cpu_times()[:2]) for it in processes) - before) / IDLE_SECONDS * 100


ONCE = ("first", "second")
# In running order. Those that restart the cluster come last, since they empty its warm JVMs.
CASES: dict[str, Case] = {
    **dict.fromkeys(ONCE, job(pydoop("count"), "books")),
    "tiny": job(pydoop("count"), "tiny"),
    "books": job(pydoop("count"), "books"),
    "ten": job(pydoop("count"), "tiny", times=10),
    "streaming": job(streaming, "books"),
    "java": job(java, "books"),
    "mrjob": job(mrjob("frequencies"), "books", "frequencies"),
    "three-reducers": job(pydoop("count", reducers=3), "books"),
    "iteration": pagerank_iteration,
    "hive": engines.hive_queries,
    "spark": job(engines.spark_command, "books"),
    "pig": job(engines.pig_command, "shop", "regions"),
    "ls": shell(lambda trial: ["-ls", trial.uploaded("books")]),
    "cat": shell(lambda trial: ["-cat", f"{trial.uploaded('tiny')}/file01"]),
    "mkdir": shell(lambda trial: ["-mkdir", trial.new_path()]),
    "put": shell(lambda trial: ["-put", trial.inputs.get("tiny") / "file01", trial.new_path()]),
    "applications": lambda trial: trial.seconds_for(["yarn", "application", "-list"]),
    "idle-memory": idle_megabytes,
    "idle-cpu": idle_percent_of_a_core,
    "files-100": job(pydoop("count"), "files-100"),
    "files-1000": job(pydoop("count"), "files-1000"),
    "big": job(pydoop("count"), "big"),
    "big-tuples": job(pydoop("word_lengths"), "big", "lengths"),
    "big-text": job(pydoop("last_follower"), "big", "followers"),
    "big-counters": job(pydoop("count_with_counters"), "big"),
    "big-java": job(java, "big"),
    "big-streaming": job(streaming, "big"),
    "big-mrjob": job(mrjob("count"), "big"),
    "big-uncombined": job(pydoop("count_uncombined"), "big"),
    "unique": job(pydoop("sort_keys"), "unique"),
    "table": job(lambda _, source, target: ["hlab", "run", "retail", source, target], "invoices"),
    "table-csv": job(pydoop("retail_csv"), "invoices"),
    "local": local_count(),
    "local-one-core": local_count("taskset", "--cpu-list", "0"),
    "big-10x": job(pydoop("count"), "big-10x"),
    **{
        name: job(pydoop("sort_keys"), name)
        for name in ("unique-10x", "skewed", "skewed-10x", "large-values", "large-values-10x")
    },
    **grading.CASES,
    "put-files": put("files-2000"),
    "put-gigabyte": put("gigabyte"),
    "get-gigabyte": get_gigabyte,
    "stop": stop_after_a_job,
    "restart": restart,
}
