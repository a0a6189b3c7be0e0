"""hdfs ec: HDFS takes any policy for a folder, and only fails when a file is written there."""

from itertools import pairwise

from hadoop_lab.cluster.node import striping
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

DEFAULT_POLICY = "RS-6-3-1024k"
SMALLER = ("RS-6-3-1024k", "RS-3-2-1024k", "XOR-2-1-1024k")


def require_workers(home: Home, arguments: list[str]) -> None:
    if "-replicate" in arguments:
        return
    default = home.setting("dfs.namenode.ec.system.default.policy") or DEFAULT_POLICY
    policy = dict(pairwise(arguments)).get("-policy", default)
    needed, workers = sum(striping.units(policy)), home.plan.workers
    if needed <= workers:
        return
    fitting = next((it for it in SMALLER if sum(striping.units(it)) <= workers), SMALLER[-1])
    other = f". {fitting} needs {sum(striping.units(fitting))}" * (fitting != policy)
    raise LabError(
        f"{policy} needs {needed} workers, one for each block of a group, and this cluster has "
        f"{workers}. Add some: hlab up --workers {needed}, or more hosts in an inventory{other}"
    )
