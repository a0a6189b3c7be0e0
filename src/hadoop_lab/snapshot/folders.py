"""Where each part of a snapshot lies in a cluster."""

import json
from typing import NamedTuple

from hadoop_lab.cluster.forms.interface import Cluster
from hadoop_lab.cluster.plan import add_ons, addresses
from hadoop_lab.cluster.plan.node_plan import DATA_DIRS, NAME_DIRS, NodePlan
from hadoop_lab.errors import LabError

ADD_ON = "add-on-"  # starts the name of its part
# Only these files of an add-on travel, as data: a database's own files could hold code.
SAVED = "saved"


class Folder(NamedTuple):
    node: str
    path: str


def of(cluster: Cluster) -> dict[str, Folder]:
    """By their names in the archive. The NameNode fills its further folders from the first."""
    if cluster.home.setting("dfs.namenode.edits.dir"):
        raise LabError(
            "A snapshot needs the edit log beside the image: dfs.namenode.edits.dir is set"
        )
    folders, workers = {}, 0
    for node in cluster.nodes():
        plan = NodePlan.parse(json.loads(cluster.run(node, ["cat", "node.json"])))
        assert plan, "the cluster has just been configured"
        if "namenode" in plan.daemons:
            folders["namenode"] = Folder(node, plan.storage[NAME_DIRS][0])
            for name in (it.name for it in add_ons.named(plan.add_ons) if it.has_storage):
                folders[ADD_ON + name] = Folder(node, f"{plan.paths['storage']}/{name}")
        for daemon in (it for it in plan.daemons.values() if it.kind == "datanode"):
            workers += 1
            own = dict(word.removeprefix("-D").split("=", 1) for word in daemon.arguments)
            paths = addresses.folders(DATA_DIRS, (plan.properties | own)[DATA_DIRS])
            for volume, path in enumerate(paths, start=1):
                folders[f"worker{workers}-volume{volume}"] = Folder(node, path)
    return folders
