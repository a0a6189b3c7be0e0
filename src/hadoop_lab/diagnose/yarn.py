"""Why jobs do not start."""

from collections.abc import Iterator
from typing import Any

from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import applications, health, web
from hadoop_lab.cluster.plan import schedulers
from hadoop_lab.diagnose.evidence import Evidence, Finding, start_up

PATIENCE_MS = 4000
DISK_LIMIT = "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage"
MASTERS_SHARE = schedulers.MASTERS_PERCENT
VCORES = "yarn.nodemanager.resource.cpu-vcores"
DEADLOCK_SECONDS = 3


def unhealthy_nodes(evidence: Evidence) -> Iterator[Finding]:
    remedy = "Free some space on its disk; it takes work again within ten seconds"
    if (limit := evidence.home.setting(DISK_LIMIT)) != "100":
        remedy = f"It may use only {limit}% of its disk. Lift that: hlab up --unset {DISK_LIMIT}"
    for problem in evidence.health.problems:
        if health.UNHEALTHY in problem:
            yield Finding("unhealthy", f"{problem.rstrip('; ')}, and takes no work.", remedy)


def waiting_jobs(evidence: Evidence) -> Iterator[Finding]:
    waiting = [
        app
        for app in evidence.applications
        if app["state"] == "ACCEPTED"
        and app["elapsedTime"] > PATIENCE_MS
        and not any(sign in app["diagnostics"] for sign in ("is launched", "has assigned"))
    ]
    if not waiting:
        return
    stuck = f"{waiting[0]['id']} stays in ACCEPTED"
    if len(waiting) > 1:
        stuck += f", with {len(waiting) - 1} more,"
    others = [app for app in evidence.applications if app not in waiting]
    states = [it["state"] for name, it in evidence.health.daemons.items() if "nodemanager" in name]
    if "running" not in states or not evidence.health.nodemanagers:
        cause = f"{stuck} because no NodeManager is running."
        yield Finding("accepted", cause, "Start one: hlab up", start_up)
    elif all(node["state"] != "RUNNING" for node in evidence.health.nodemanagers):
        yield Finding("accepted", f"{stuck} because no NodeManager is healthy.")
    elif others:
        is_share = "AM resource limit exceeded" in waiting[0]["diagnostics"]
        room = (
            f"the application masters' share of memory ({MASTERS_SHARE})"
            if is_share
            else "the memory"
        )
        yield Finding(
            "accepted",
            f"{stuck} because other jobs hold {room}: "
            + ", ".join(f"{app['id']} ({app['name']})" for app in others[:5]),
            f"Wait for them, raise hlab up --memory, or: yarn application -kill {others[0]['id']}",
        )
    else:
        cause = f"{stuck}. YARN says: {waiting[0]['diagnostics'].strip()}"
        yield Finding("accepted", cause, "Compare its request with the nodes: hlab status")


def deadlock(evidence: Evidence) -> Iterator[Finding]:
    """Every running job has only its application master, and waits for a container."""
    if not (stuck := _all_starved(evidence.applications)) or evidence.health.problems:
        return
    home = evidence.home
    if wait_until(
        lambda: _all_starved(applications.unfinished(home)) != stuck, DEADLOCK_SECONDS, 0.3
    ):
        return
    free = web.get_json(home, "resourcemanager", "/ws/v1/cluster/metrics")["clusterMetrics"]
    wanted_mb, wanted_cores = min(stuck.values())
    free_mb = max(node["memory_mb"] - node["used_mb"] for node in evidence.health.nodemanagers)
    if free_mb < wanted_mb:
        reason = f"a task needs {wanted_mb} MB, and application masters leave a node {free_mb} MB"
        remedy = f"Raise hlab up --memory, or lower their share: hlab up --unset {MASTERS_SHARE}"
    elif schedulers.counts_cores(home.plan.properties) and (
        free["availableVirtualCores"] < wanted_cores
    ):
        held, total = free["allocatedVirtualCores"], free["totalVirtualCores"]
        reason = f"the application masters hold {held} of {total} vcores"
        remedy = f"Raise {VCORES}, or let it follow the memory: hlab up --unset {VCORES}"
    else:
        reason = "the limits of the queue leave no room for a task beside the application master"
        remedy = "Raise the queue's maximum-capacity and user-limit-factor, or its maxResources"
    yield Finding(
        "deadlock",
        f"Deadlock: {', '.join(list(stuck)[:5])} will wait for ever for a task's container, "
        f"because {reason}.",
        f"{remedy}. To end one job now: yarn application -kill {max(stuck)}",
    )


def _all_starved(apps: list[dict[str, Any]]) -> dict[str, tuple[int, int]]:
    """The MB and vcores that each job waits for; empty if any job with a container can go on."""
    wanted = {}
    for app in apps:
        if app["runningContainers"] < 1:
            continue
        asked = [it["capability"] for it in app.get("resourceRequests", ()) if it["numContainers"]]
        if app["runningContainers"] > 1 or app["state"] != "RUNNING" or not asked:
            return {}
        wanted[app["id"]] = min((it["memory"], it["vCores"]) for it in asked)
    return wanted


RULES = (unhealthy_nodes, waiting_jobs, deadlock)
