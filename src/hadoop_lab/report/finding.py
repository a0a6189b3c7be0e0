"""Which jobs a report covers, and why the history server lacks one."""

import contextlib
import re
from collections.abc import Callable
from typing import Any

from hadoop_lab import output
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import web
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError, MisuseError

Get = Callable[[str], Any]  # asks the history server's list of jobs; None if it has no such path

MAPREDUCE = "MAPREDUCE"
RUN_TAG = re.compile(r"hlab-run-[0-9a-f]+")  # on every step of one hlab run
ARRIVAL_SECONDS = 3  # a job's history is handed in just after it ends


def job_id(home: Home, get: Get, application: str | None) -> str:
    if application is None:
        return _latest(home, get)
    if not (match := re.search(r"(?:application|job)_(\d{1,19})_(\d{1,9})\b", application)):
        raise MisuseError(f"{application!r} is not an id such as application_1700000000000_0001")
    if reason := why_missing(home, get, job := f"job_{match[1]}_{int(match[2]):04}"):
        raise LabError(reason)
    return job


def _latest(home: Home, get: Get) -> str:
    """If the latest application has no report, the user is told before getting an older one."""
    ended = [app for app in _applications(home) if app["finishedTime"]]
    last = max(ended, key=lambda app: app["finishedTime"], default=None)
    reason = last and why_missing(home, get, _as_job(last))
    if not (jobs := _listed(get)):
        raise LabError(reason or "No job has finished on this cluster yet. Run one: hlab run")
    latest = str(max(jobs, key=lambda job: job["finishTime"])["id"])
    if reason:
        output.progress(f"{reason}\nThis is the report of an earlier job, {latest}")
    return latest


def steps_with(home: Home, get: Get, job: str) -> set[str]:
    if not (tag := _run_tag(get, job)):
        return {job}
    known = _applications(home)
    steps = {job, *(_as_job(app) for app in known if tag in app.get("applicationTags", ""))}
    # The ResourceManager forgets the oldest jobs. The history server has them, but not by tag.
    oldest = min((place(app["id"]) for app in known), default=None)
    if oldest is None or min(map(place, steps)) <= oldest:
        name = get(f"/{job}")["job"]["name"].partition(" step ")[0][:20]
        others = {it["id"] for it in _listed(get) if it["name"].startswith(name)}
        steps |= {it for it in others - set(map(_as_job, known)) if _run_tag(get, it) == tag}
    return steps


def why_missing(home: Home, get: Get, job: str) -> str | None:
    """None if the history server has the job."""
    if get(f"/{job}"):
        return None
    name = job.replace("job", "application")
    if not (app := next((it for it in _applications(home) if it["id"] == name), None)):
        return (
            f"This cluster has no {name}, or no longer remembers it. "
            "List those that it has: yarn application -list -appStates ALL"
        )
    has_ended = app["finalStatus"] != "UNDEFINED" or app["finishedTime"]
    logs = f"Its logs: yarn logs -applicationId {name}"
    if app["applicationType"] != MAPREDUCE:
        return (
            f"{name} is a {app['applicationType']} application, and only MapReduce jobs have a "
            f"report. Its page: {home.url('resourcemanager')}/cluster/app/{name}\n{logs}"
        )
    if not has_ended:
        return f"{name} has not finished. Ask again when it has"
    if wait_until(lambda: get(f"/{job}"), ARRIVAL_SECONDS, interval=0.3):
        return None
    cause = "".join(app.get("diagnostics", "").strip().splitlines()[:1])
    ending = f"{name} ended as {app['finalStatus']}{f' ({cause})' if cause else ''}"
    if "amContainerLogs" not in app:
        return f"{ending} before it started, so it has no history"
    return f"{ending}, and its history has not reached the history server. {logs}"


def setting(get: Get, path: str, name: str) -> str:
    properties = (get(f"{path}/conf") or {}).get("conf", {}).get("property", ())
    return next((it.get("value") or "" for it in properties if it["name"] == name), "")


def place(name: str) -> tuple[int, ...]:
    """Sorts the ids of jobs and applications in the order of their submission."""
    return tuple(map(int, name.split("_")[1:]))


def _run_tag(get: Get, job: str) -> str | None:
    match = RUN_TAG.search(setting(get, f"/{job}", "mapreduce.job.tags"))
    return match[0] if match else None


def _listed(get: Get) -> list[dict[str, Any]]:
    return list((get("")["jobs"] or {}).get("job", ()))


def _as_job(app: dict[str, Any]) -> str:
    return str(app["id"]).replace("application", "job")


def _applications(home: Home) -> list[dict[str, Any]]:
    """Empty while the ResourceManager is down: a report does not need it."""
    with contextlib.suppress(*web.ERRORS):
        listed = web.get_json(home, "resourcemanager", "/ws/v1/cluster/apps")
        return list((listed["apps"] or {}).get("app", ()))
    return []
