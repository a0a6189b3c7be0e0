"""Files that share a task, and steps that share --local, behave as if they had a process each."""

import pytest

from hadoop_lab.local.testing import JobFailed
from hadoop_lab.submit.splits import MANY_FILES, UBER_BYTES
from tests.jobkit import SUM, WORDS, here_and_on_cluster, one_record_reader, write_job

COUNT = MANY_FILES + 1
FILES = {f"{n:02}": "w" * (COUNT - n) for n in range(COUNT)}
JOB_COUNTERS = "org.apache.hadoop.mapreduce.JobCounter"

KEEPS_STATE = """
import atexit, builtins, collections, functools, itertools, os, random, tempfile
import helper
LINES = open("lines.txt")
NUMBERS = itertools.count(1)

@functools.cache
def memory():
    return []

def grown(things):
    things.append(1)
    return len(things)

def appended(path):
    with open(path, "a") as file:
        file.write("x")
    return os.path.getsize(path)

class Mapper(api.Mapper):
    seen = collections.Counter()
    def map(self, context, default=[]):
        os.environ["SEEN"] = os.getenv("SEEN", "") + "x"
        builtins.seen = getattr(builtins, "seen", 0) + 1
        context.job_conf["seen"] = context.job_conf.get("seen", 0) + 1
        self.seen["records"] += 1
        context.increment_counter(context.get_counter("files", "seen"), 1)
        for kind, count in {
            "builtin": builtins.seen,
            "cache": grown(memory()),
            "conf": context.job_conf["seen"],
            "default": grown(default),
            "environment": len(os.environ["SEEN"]),
            "folder": appended("scratch"),
            "global": next(NUMBERS),
            "helper": grown(helper.THINGS),
            "open file": int(LINES.readline()),
            "temporary": appended(tempfile.gettempdir() + "/scratch"),
        }.items():
            context.emit(kind, count)
    def close(self):
        self.context.emit("class", self.seen["records"])
"""


@here_and_on_cluster
def test_each_file_starts_afresh(run_job, tmp_path, on_cluster):
    job = write_job(tmp_path, KEEPS_STATE, SUM)
    (job.parent / "helper.py").write_text("THINGS = []")
    (job.parent / "lines.txt").write_text("1\n2\n")
    result = run_job(job, FILES, on_cluster=on_cluster)
    assert len(result.records) == 11 and {count for _, count in result.records} == {str(COUNT)}
    assert result.counters["files"]["seen"] == result.count("MAP_INPUT_RECORDS") == COUNT
    if on_cluster:
        assert result.counters[JOB_COUNTERS]["TOTAL_LAUNCHED_MAPS"] == 1


@pytest.mark.parametrize("unknown", ["", "import time"], ids=["one process", "forks"])
@here_and_on_cluster
def test_each_file_has_the_number_and_the_part_file_of_its_own_task(
    run_job, tmp_path, on_cluster, unknown
):
    mapper = """
    class Mapper(api.Mapper):
        def map(self, context):
            conf = context.job_conf
            seen = conf["mapreduce.task.id"][-6:], conf["mapreduce.job.maps"]
            context.emit(len(context.value), f"{context.get_task_partition()} {' '.join(seen)}")
    """
    result = run_job(write_job(tmp_path, unknown, mapper), FILES, on_cluster=on_cluster)
    assert result.parts == {
        f"part-m-{n:05}": f"{COUNT - n}\t{n} {n:06} {COUNT}\n".encode() for n in range(COUNT)
    }


def test_files_of_one_size_are_numbered_in_the_order_of_hdfs(lab, run_job, tmp_path):
    folder, names = lab.new_folder(), ["é", "B", "a"]
    for name in names:
        lab.hdfs.write(f"{folder}/{name}", b"")
    assert lab.hdfs.list(folder) == names
    files = {name: f"{names.index(name)}" for name in sorted(names)}
    assert run_job(write_job(tmp_path, WORDS), files).lines == ["0\t1", "1\t1", "2\t1"]


def test_each_file_has_its_own_side_value_and_options(run_job, tmp_path):
    code = """
    SEEN = flow.Option("seen", None, "", parse=list)
    class Mapper(api.Mapper):
        def map(self, context):
            context.side.append(1)
            SEEN.value.append(1)
            context.emit(len(context.side), len(SEEN.value))
    def steps(job):
        job.write(job.step(job.input, Mapper, side=[]))
    """
    result = run_job(write_job(tmp_path, code), FILES, options=["--seen", "a"])
    assert result.lines == ["1\t2"] * COUNT


@here_and_on_cluster
def test_a_combiner_and_a_partitioner_see_one_file(run_job, tmp_path, on_cluster):
    parts = """
    class Combiner(api.Combiner):
        def reduce(self, context):
            context.emit(context.key, len(list(context.values)) ** 2)

    class Partitioner(api.Partitioner):
        calls = 0
        def partition(self, key, reducers):
            self.calls += 1
            return self.calls - 1
    """
    job, files = write_job(tmp_path, WORDS, SUM, parts), dict.fromkeys(FILES, "a a")
    result = run_job(job, files, reducers=2, on_cluster=on_cluster)
    assert list(result.parts.values()) == [f"a\t{4 * COUNT}\n".encode(), b""]


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("1 / 0", r"(?s)line 1 of \S*/16.*ZeroDivisionError"),
        ("os.abort()", r"signal 6 while mapping \S*/16"),
        pytest.param(
            "[bytearray(b'x') * 2**20 for _ in range(700)]",
            "ran out of memory",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_failure_in_a_shared_task_names_its_file(run_job, tmp_path, action, message):
    mapper = WORDS.replace("word, 1", f"word, word == 'w' and {action}")
    with pytest.raises(JobFailed, match=message):
        run_job(write_job(tmp_path, "import os", mapper), FILES, on_cluster=True)


WHOLE_FILE = one_record_reader("'read'")
SKIPS_A_HEADER = """
class Mapper(api.Mapper):
    is_first = True
    def map(self, context):
        context.emit("header" if self.is_first else "rows", 1)
        self.is_first = False
"""
LARGE = (b"x" * 2**20 + b"\n") * (UBER_BYTES // 2**20 + 8)


@pytest.mark.parametrize(
    ("parts", "lines", "on_cluster"),
    [
        ([WORDS, WHOLE_FILE], ["read\t1"], False),
        ([WORDS, WHOLE_FILE], ["read\t1"], True),
        ([SKIPS_A_HEADER], ["header\t1", "rows\t39"], False),
    ],
)
def test_a_job_that_could_tell_gets_hadoops_splits(run_job, tmp_path, parts, lines, on_cluster):
    job, cores = write_job(tmp_path, *parts, SUM), {"yarn.nodemanager.resource.cpu-vcores": 2}
    assert run_job(job, LARGE, properties=cores, on_cluster=on_cluster).lines == lines


def test_a_job_that_cannot_tell_gets_a_split_for_each_core(run_job, tmp_path):
    mapper = WORDS.replace("word, 1", "'lines', 1")
    combiner = "class Combiner(Reducer): pass"
    cores = {"yarn.nodemanager.resource.cpu-vcores": 2}
    result = run_job(write_job(tmp_path, mapper, SUM, combiner), LARGE, properties=cores)
    assert result.lines == ["lines\t40"] and result.count("COMBINE_OUTPUT_RECORDS") == 2


@here_and_on_cluster
def test_tasks_see_nothing_that_steps_or_an_earlier_step_changed(run_job, tmp_path, on_cluster):
    code = """
    import os, string, limits
    class Show(api.Mapper):
        def map(self, context):
            changed = limits.LIMIT, os.getenv("LIMIT"), string.digits[0], os.path.exists("made")
            context.emit(repr(changed), open("side.txt").read())
            open("made", "w").close()
            open("side.txt", "w").write("changed")

    def steps(job):
        limits.LIMIT, os.environ["LIMIT"], string.digits = 5, "5", "5"
        open("made", "w").close()
        job.write(job.step(job.step(job.input, Show), Show))
    """
    job = write_job(tmp_path, code)
    (job.parent / "limits.py").write_text("LIMIT = 0")
    (job.parent / "side.txt").write_text("as sent")
    assert run_job(job, "a", on_cluster=on_cluster).lines == ["(0, None, '0', False)\tas sent"]
    assert (job.parent / "side.txt").read_text() == "as sent"
