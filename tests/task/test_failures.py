"""Every failure is loud, says where, and leaves no output."""

import json
import re
import time
import urllib.request

import pytest

from hadoop_lab.local.testing import JobFailed
from tests.jobkit import SUM, WORDS, write_job

JOB = """
import os, sys
def at(place):
    if place == PLACE:
        {action}

at("import")

class Mapper(api.Mapper):
    def __init__(self, context):
        at("Mapper")
    def map(self, context):
        if context.value == "second":
            at("map")
        try:
            context.emit(context.value, 1)
        except BaseException:
            pass
    def close(self):
        at("Mapper.close")

class Combiner(api.Combiner):
    def reduce(self, context):
        at("combine")
        context.emit(context.key, sum(context.values))
    def close(self):
        at("Combiner.close")

class Partitioner(api.Partitioner):
    def partition(self, key, reducers):
        at("partition")
        return 0

class Reducer(api.Reducer):
    def reduce(self, context):
        at("reduce")
    def close(self):
        at("Reducer.close")
"""
LINES = ["first", "second"]


def failing(folder, place, action="raise KeyError('boom')"):
    return write_job(folder, f"PLACE = {place!r}", JOB.format(action=action))


def message_of(run_job, *arguments, **keywords):
    with pytest.raises(JobFailed) as failure:
        run_job(*arguments, **keywords)
    return str(failure.value)


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as page:
        return json.load(page)


def eventually(get):
    deadline = time.monotonic() + 60
    while True:
        try:
            return get()
        except (OSError, AssertionError):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.3)


@pytest.mark.parametrize(
    ("place", "whereabouts"),
    [
        ("import", "Cannot load the job"),
        ("Mapper", "The mapper failed to start"),
        ("map", "The mapper failed on line 2 of file:.*input-1, 'second'"),
        ("Mapper.close", r"Mapper.close\(\) failed"),
        ("combine", "The combiner failed on the key 'first'"),
        ("Combiner.close", r"Combiner.close\(\) failed"),
        ("partition", "The partitioner failed on the key 'first'"),
        ("reduce", "The reducer failed on the key 'first'"),
        ("Reducer.close", r"Reducer.close\(\) failed"),
    ],
)
def test_an_exception_anywhere_fails_the_job(run_job, tmp_path, place, whereabouts):
    message = message_of(run_job, failing(tmp_path, place), LINES)
    assert re.search(whereabouts, message)
    assert 'File "job.py", line 8, in at' in message and "KeyError: 'boom'" in message
    assert "hadoop_lab" not in message


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("sys.exit(0)", "called sys.exit()"),
        ("next(iter([]))", "StopIteration"),
        ("os._exit(0)", "exited with code 0 while mapping"),
        ("os.abort()", "signal 6 while mapping"),
    ],
)
def test_other_ways_to_stop_fail_too(run_job, tmp_path, action, expected):
    assert expected in message_of(run_job, failing(tmp_path, "map", action), LINES)


def test_the_mappers_except_cannot_hide_a_failure_in_a_spill(run_job, tmp_path):
    lines, small = list(map(str, range(9000))), {"mapreduce.task.io.sort.mb": 1}
    job = failing(tmp_path, "combine")
    assert "The combiner failed" in message_of(run_job, job, lines, properties=small)


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("0 if key == 'a' else 1", "The key itself is key.value"),
        ("0 if key < 5 else 1", "The key itself is key.value"),
        ("2", "returned 2, but the job has 2 reducer"),
        ("None", "returned None"),
    ],
)
def test_partitioner_mistakes_are_named(run_job, tmp_path, choice, expected):
    code = f"class Partitioner(api.Partitioner):\n def partition(self, key, n): return {choice}"
    assert expected in message_of(run_job, write_job(tmp_path, WORDS, SUM, code), "a", reducers=2)


@pytest.mark.parametrize("reducers", [0, 1])
def test_a_record_past_the_limit_is_refused(run_job, tmp_path, reducers):
    job = write_job(tmp_path, WORDS.replace("word, 1", "word, word * 40_000_000"))
    assert "the limit is 32 MB" in message_of(run_job, job, "a", reducers=reducers)


@pytest.mark.parametrize("uber", [True, False], ids=["uber", "containers"])
def test_on_the_cluster_it_fails_once_with_history_and_a_log(run_job, lab, tmp_path, uber):
    job = failing(tmp_path, "map", "print('my own words'); 1 / 0")
    message = message_of(run_job, job, LINES, on_cluster=True, uber=uber)
    assert "line 2 of file:" in message and "ZeroDivisionError" in message
    assert "reduce 100%" not in message
    (number,) = re.findall(r"application_(\w+) ended as FAILED", message)
    history = f"{lab.home.url('historyserver')}/ws/v1/history/mapreduce/jobs/job_{number}"
    record = eventually(lambda: fetch(history))["job"]
    assert (record["state"], record["uberized"]) == ("FAILED", uber)
    assert (record["failedMapAttempts"], record["failedReduceAttempts"]) == (1, 0)

    def has_log():
        log = lab.run("yarn", "logs", "-applicationId", f"application_{number}").stdout
        own = log.partition(f"python-attempt_{number}_m_000000_0.log")[2]
        assert "my own words" in own and "ZeroDivisionError" in own

    eventually(has_log)


HOG = "hog = [bytearray(b'x') * 2**20 for _ in range(700)]"
slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("place", "action", "uber", "expected"),
    [
        ("Reducer.close", "1 / 0", True, "ZeroDivisionError"),
        ("map", "import ctypes; ctypes.string_at(0)", True, '(?s)signal 11 while.*job.py", line 8'),
        ("map", HOG, True, "ran out of memory.*mapreduce.map.memory.mb"),
        ("import", "'attempt_' in os.getcwd() and __import__('absent')", True, "hlab pip install"),
        pytest.param("map", HOG, False, "ran out of memory", marks=slow),
        pytest.param("combine", "sys.exit(0)", False, "called sys.exit", marks=slow),
        pytest.param("map", "os.kill(os.getpid(), 9)", False, "signal 9", marks=slow),
    ],
)
def test_failures_on_the_cluster(run_job, tmp_path, place, action, uber, expected):
    job = failing(tmp_path, place, action)
    message = message_of(run_job, job, LINES, on_cluster=True, uber=uber)
    assert re.search(expected, message) and "ended as FAILED" in message


@slow
def test_a_task_killed_from_outside_is_retried(run_job, tmp_path):
    first_time = "'_m_000000_0/' in os.getcwd() and os.kill(os.getppid(), 9)"
    result = run_job(failing(tmp_path, "map", first_time), LINES, on_cluster=True, uber=False)
    assert result.counters["org.apache.hadoop.mapreduce.JobCounter"]["NUM_FAILED_MAPS"] == 1
    assert result.count("REDUCE_INPUT_GROUPS") == 2


@slow
def test_a_slow_task_outlives_the_timeout_but_a_stuck_one_does_not(run_job, tmp_path):
    timeout = {"mapreduce.task.timeout": 4000, "mapreduce.task.timeout.check-interval-ms": 500}
    job = failing(tmp_path, "map", "__import__('time').sleep(1)")
    result = run_job(job, ["second"] * 9, properties=timeout, on_cluster=True)
    assert result.count("MAP_INPUT_RECORDS") == 9
    job = failing(tmp_path, "map", "__import__('time').sleep(200)")
    assert "Timed out" in message_of(run_job, job, LINES, properties=timeout, on_cluster=True)
