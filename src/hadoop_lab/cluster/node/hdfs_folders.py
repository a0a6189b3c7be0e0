"""The HDFS folders that users and jobs expect to find."""

from hadoop_lab.cluster.node import web
from hadoop_lab.cluster.plan.home import Home


def make(home: Home) -> bool:
    """Make those that are missing, and tell whether any was."""
    client = web.webhdfs(home)
    changed = False
    for path, permission in home.plan.hdfs_folders.items():
        status = client.status(path, strict=False)
        # The history server may get there first, and makes folders that only it can enter.
        if not status or (status["permission"] != permission and not path.startswith("/user")):
            client.makedirs(path)
            client.set_permission(path, permission)
            changed = True
    for user in home.plan.hdfs_users:
        path = f"/user/{user}"
        status = client.status(path, strict=False)
        # One that is still the owner's was made for this user, by hand or by a run cut short.
        if not status or status["owner"] == home.plan.user:
            client.makedirs(path)
            client.set_owner(path, user, user)
            changed = True
    return changed
