"""What the ResourceManager knows of an application."""

from hadoop_lab.cluster.home import Home
from hadoop_lab.cluster.node import web
from hadoop_lab.cluster.node.waiting import wait_until

AGGREGATION_SECONDS = 20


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
