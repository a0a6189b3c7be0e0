"""What the ResourceManager knows of an application."""

import contextlib
from typing import Any

from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import web
from hadoop_lab.cluster.plan.home import Home

AGGREGATION_SECONDS = 20
KILL_SECONDS = 5
UNFINISHED = "NEW,NEW_SAVING,SUBMITTED,ACCEPTED,RUNNING"


def unfinished(home: Home) -> list[dict[str, Any]]:
    listed = web.get_json(home, "resourcemanager", f"/ws/v1/cluster/apps?states={UNFINISHED}")
    return list((listed["apps"] or {}).get("app", ()))


def kill_all(home: Home, named: str | None = None) -> None:
    def chosen() -> list[dict[str, Any]]:
        return [app for app in unfinished(home) if named in (None, app["name"])]

    with contextlib.suppress(*web.ERRORS), web.session() as client:
        for app in (running := chosen()):
            client.put(
                f"{home.url('resourcemanager')}/ws/v1/cluster/apps/{app['id']}/state",
                params={"user.name": home.plan.user},
                json={"state": "KILLED"},
                timeout=KILL_SECONDS,
            )
        if running:
            wait_until(lambda: not chosen(), KILL_SECONDS, interval=0.1)


def wait_for_logs(home: Home, application: str) -> None:
    """Just after a job ends, its logs are on their way to HDFS, and yarn logs finds none."""

    def are_readable() -> bool:
        try:
            app = web.get_json(home, "resourcemanager", f"/ws/v1/cluster/apps/{application}")["app"]
        except web.ERRORS:
            return True  # it is from before a restart, or yarn logs will say what is wrong
        is_moving = app.get("logAggregationStatus") in ("NOT_START", "RUNNING")
        return not (is_moving and app["finalStatus"] != "UNDEFINED" and "amContainerLogs" in app)

    wait_until(are_readable, AGGREGATION_SECONDS, interval=0.1)
