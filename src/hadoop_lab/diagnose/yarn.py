"""Why jobs do not start."""

from collections.abc import Iterator

from hadoop_lab.cluster.node import health
from hadoop_lab.diagnose.scene import Finding, Scene, start_up

PATIENCE_MS = 4000
DISK_LIMIT = "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage"
MASTERS_SHARE = "yarn.scheduler.capacity.maximum-am-resource-percent"


def unhealthy_nodes(scene: Scene) -> Iterator[Finding]:
    remedy = "Free some space on its disk; it takes work again within ten seconds"
    if (limit := scene.home.setting(DISK_LIMIT)) != "100":
        remedy = f"It may use only {limit}% of its disk. Lift that: hlab up --unset {DISK_LIMIT}"
    for problem in scene.health.problems:
        if health.UNHEALTHY in problem:
            yield Finding("unhealthy", f"{problem.rstrip('; ')}, and takes no work.", remedy)


def waiting_jobs(scene: Scene) -> Iterator[Finding]:
    waiting = [
        app
        for app in scene.applications
        if app["state"] == "ACCEPTED"
        and app["elapsedTime"] > PATIENCE_MS
        and not any(sign in app["diagnostics"] for sign in ("is launched", "has assigned"))
    ]
    if not waiting:
        return
    stuck = f"{waiting[0]['id']} stays in ACCEPTED"
    if len(waiting) > 1:
        stuck += f", with {len(waiting) - 1} more,"
    others = [app for app in scene.applications if app not in waiting]
    states = [it["state"] for name, it in scene.health.daemons.items() if "nodemanager" in name]
    if "running" not in states or not scene.health.nodemanagers:
        cause = f"{stuck} because no NodeManager is running."
        yield Finding("accepted", cause, "Start one: hlab up", start_up)
    elif all(node["state"] != "RUNNING" for node in scene.health.nodemanagers):
        yield Finding("accepted", f"{stuck} because no NodeManager is healthy.")
    elif others:
        is_share = "AM resource limit exceeded" in waiting[0]["diagnostics"]
        room = f"the masters' share of memory ({MASTERS_SHARE})" if is_share else "the memory"
        yield Finding(
            "accepted",
            f"{stuck} because other jobs hold {room}: "
            + ", ".join(f"{app['id']} ({app['name']})" for app in others[:5]),
            f"Wait for them, raise hlab up --memory, or: yarn application -kill {others[0]['id']}",
        )
    else:
        cause = f"{stuck}. YARN says: {waiting[0]['diagnostics'].strip()}"
        yield Finding("accepted", cause, "Compare its request with the nodes: hlab status")


RULES = (unhealthy_nodes, waiting_jobs)
