"""What the history server knows of a job, and of the other steps of its run."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import requests

from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.node import applications, web
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError
from hadoop_lab.report import finding
from hadoop_lab.task.spec import KIT_COUNTERS, LARGEST_KEY, TASK_COUNTERS, Counters

JOBS = "/ws/v1/history/mapreduce/jobs"
FILE_COUNT = "mapreduce.input.fileinputformat.numinputfiles"
TRACEBACK = re.compile(r"^Traceback \(most recent call last\):\n(?:[ \t].*\n)*.*", re.MULTILINE)


@dataclass(frozen=True)
class Attempt:
    name: str
    kind: str  # MAP or REDUCE
    state: str
    node: str
    start: int  # in milliseconds, as are all times
    finish: int
    status: str
    diagnostics: str


@dataclass(frozen=True)
class Reducer:
    number: int
    keys: int
    values: int
    most_values: int  # of one key; only Pydoop jobs count it
    largest_key: str


@dataclass(frozen=True)
class Job:
    summary: dict[str, Any]
    counters: Counters
    attempts: list[Attempt]
    reducers: list[Reducer]
    input_files: int
    failure: str

    def count(self, name: str) -> int:
        """One of Hadoop's own counters, whose names no two of its groups share."""
        own = (
            item for item in self.counters.items() if item[0][0].startswith("org.apache.hadoop.")
        )
        return sum(value for (_, counter), value in own if counter == name)

    @property
    def is_all_uber(self) -> bool:
        """A job that began in uber mode may have moved to containers."""
        tasks = self.count("TOTAL_LAUNCHED_MAPS") + self.count("TOTAL_LAUNCHED_REDUCES")
        return bool(self.summary["uberized"]) and self.count("TOTAL_LAUNCHED_UBERTASKS") >= tasks


class Run(NamedTuple):
    """The job that was asked for, among all the steps of its `hlab run`."""

    asked: Job
    steps: list[Job | str]  # a text says why a step has no history


def fetch(home: Home, application: str | None) -> Run:
    try:
        with web.session() as session:
            get = partial(_get, home, session)
            asked = finding.job_id(home, get, application)
            steps = {
                job: finding.why_missing(home, get, job) or _fetch(home, get, f"/{job}")
                for job in finding.steps_with(home, get, asked)
                if job != asked
            }
            steps[asked] = whole = _fetch(home, get, f"/{asked}")
            return Run(whole, [steps[job] for job in sorted(steps, key=finding.place)])
    except web.ERRORS as fault:
        raise LabError(
            f"The history server does not answer ({type(fault).__name__}). Start it: hlab up"
        ) from None


def _get(home: Home, session: requests.Session, path: str) -> Any:
    response = session.get(f"{home.url('historyserver')}{JOBS}{path}", timeout=120)
    if response.status_code == requests.codes.not_found:
        return None
    response.raise_for_status()
    return response.json()


def _fetch(home: Home, get: finding.Get, job: str) -> Job:
    summary = get(job)["job"]
    tasks = (get(f"{job}/tasks")["tasks"] or {}).get("task", [])
    done = [task for task in tasks if task["type"] == "REDUCE" and task["state"] == "SUCCEEDED"]
    with ThreadPoolExecutor(4) as pool:
        listed = list(pool.map(get, (f"{job}/tasks/{task['id']}/attempts" for task in tasks)))
        counted = list(pool.map(get, (f"{job}/tasks/{task['id']}/counters" for task in done)))
    attempts = {
        entry["id"]: _attempt(entry)
        for answer in listed
        for entry in (answer["taskAttempts"] or {}).get("taskAttempt", ())
    }
    reducers = [
        _reducer(task, answer["jobTaskCounters"], attempts[task["successfulAttempt"]])
        for task, answer in zip(done, counted, strict=True)
    ]
    counters = {
        (group["counterGroupName"], counter["name"]): counter["totalCounterValue"]
        for group in get(f"{job}/counters")["jobCounters"].get("counterGroup", ())
        for counter in group.get("counter", ())
    }
    return Job(
        summary,
        counters,
        sorted(attempts.values(), key=lambda attempt: attempt.start),
        sorted(reducers, key=lambda reducer: reducer.number),
        int(finding.setting(get, job, FILE_COUNT) or 0),
        _failure(home, summary, list(attempts.values())),
    )


def _attempt(entry: dict[str, Any]) -> Attempt:
    return Attempt(
        entry["id"],
        entry["type"],
        entry["state"],
        entry.get("nodeHttpAddress") or "no node",
        entry["startTime"],
        entry["finishTime"],
        entry.get("status", ""),
        entry.get("diagnostics", ""),
    )


def _reducer(task: dict[str, Any], answer: dict[str, Any], attempt: Attempt) -> Reducer:
    counters = {
        (group["counterGroupName"], counter["name"]): counter["value"]
        for group in answer.get("taskCounterGroup", ())
        for counter in group.get("counter", ())
    }
    named = re.match(f"{LARGEST_KEY}: (.*?)( > reduce)?$", attempt.status)
    return Reducer(
        int(task["id"].rpartition("_")[2]),
        counters.get((TASK_COUNTERS, "REDUCE_INPUT_GROUPS"), 0),
        counters.get((TASK_COUNTERS, "REDUCE_INPUT_RECORDS"), 0),
        counters.get((KIT_COUNTERS, LARGEST_KEY), 0),
        named[1] if named else "",
    )


def _failure(home: Home, summary: dict[str, Any], attempts: list[Attempt]) -> str:
    if summary["state"] == "SUCCEEDED":
        return ""
    failed = [it.diagnostics for it in attempts if it.state == "FAILED" and it.diagnostics]
    reason = str(failed[0] if failed else summary.get("diagnostics", ""))
    if "PipeMapRed" not in reason:
        return re.sub(r"^.*?PythonFailure: ", "", reason, flags=re.DOTALL).strip()
    # Of a Streaming script, Hadoop keeps the exit code alone. Its traceback is in the logs.
    application = summary["id"].replace("job", "application")
    applications.wait_for_logs(home, application)
    try:
        logs = programs.run(
            [home.hadoop / "bin" / "yarn", "logs", "-applicationId", application], failure=""
        )
    except LabError:
        return reason
    return "\n\n".join([*TRACEBACK.findall(logs)[:1], reason.partition("\n")[0]])
