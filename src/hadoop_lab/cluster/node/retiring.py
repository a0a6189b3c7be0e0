"""Takes DataNodes out of service with no block lost, and lets them back in. Runs on each master."""

import json
from collections.abc import Collection
from pathlib import Path

from hadoop_lab import output
from hadoop_lab.cluster.base.folders import text_of
from hadoop_lab.cluster.base.waiting import wait_while_moving
from hadoop_lab.cluster.node import hdfs_command, health, replication, striping, web
from hadoop_lab.cluster.node.replication import STALL_SECONDS
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

# A stopped DataNode stays listed: for ten minutes the NameNode would count its copies as good.
MARK = "# retired by hadoop-lab"


@web.needing_answers()
def retire(home: Home, addresses: Collection[str], staying: int) -> None:
    """Return once every block has its copies on the DataNodes that stay."""
    if not home.plan.own("namenode"):
        return  # a second master that is new, or has no HA to serve
    leaving = ", ".join(addresses)
    if not staying:
        raise LabError(
            f"None of the present workers ({leaving}) would stay to take their blocks. "
            "Add the new workers first, and remove the old ones in a second run"
        )
    if not wait_while_moving(lambda: _safe_mode(home), STALL_SECONDS):
        raise LabError(f"No worker was removed, since HDFS is in safe mode: {_safe_mode(home)}")
    if home.plan.members:  # a NameNode that lost its quorum ends at its next change: let it now
        hdfs_command.run(home, "dfsadmin", "-rollEdits")
    striping.require_enough(home, staying)
    output.progress(f"Moving the blocks of {leaving} to the workers that stay")
    before = _retired(home)
    _set_retired(home, {*before, *addresses})
    try:
        wait_while_moving(
            lambda: _blocks(home, addresses, "decommissionOnlyReplicas"), STALL_SECONDS
        )
        at_risk = _blocks(home, addresses, "decommissionOnlyReplicas")
        if at_risk := at_risk or replication.namesystem(home)["MissingBlocks"]:
            raise LabError(
                f"Removing {leaving} could lose blocks ({at_risk} have no copy on the workers that "
                "stay), so no worker was removed. Bring every worker up, make room on those that "
                "stay and close open files; hdfs fsck / -openforwrite names the files"
            )
    except BaseException:
        _set_retired(home, before)
        raise
    replication.follow(home, staying)
    # Snapshots keep a higher replication, which cannot be met; every block has a copy by now.
    wait_while_moving(lambda: _blocks(home, addresses, "underReplicatedBlocks"), STALL_SECONDS)


def admit(home: Home, *, check: bool = False) -> bool:
    """Let the plan's DataNodes back in, and tell whether any was retired."""
    retired = _retired(home)
    returning = retired.intersection(home.plan.datanodes.values())
    if returning and not check:
        _set_retired(home, retired - returning)
    return bool(returning)


def _safe_mode(home: Home) -> str:
    return str(web.namenode_bean(home, "NameNodeInfo").get("Safemode", "it is starting"))


def _blocks(home: Home, addresses: Collection[str], kind: str) -> int:
    """A count over the leaving DataNodes. One that the NameNode has yet to scan counts as 1."""
    nodes = json.loads(web.namenode_bean(home, "NameNodeInfo")["DecomNodes"]).values()
    leaving = [node for node in nodes if node["xferaddr"] in addresses]
    return sum(node[kind] if node["underReplicatedBlocks"] else 1 for node in leaving)


def _file(home: Home) -> Path:
    return Path(str(home.setting("dfs.hosts.exclude")))


def _lines(home: Home) -> list[str]:
    return text_of(_file(home)).splitlines()


def _retired(home: Home) -> set[str]:
    return {line.split()[0] for line in _lines(home) if line.endswith(MARK)}


def _set_retired(home: Home, addresses: Collection[str]) -> None:
    users = [line for line in _lines(home) if not line.endswith(MARK)]
    ours = [f"{address} {MARK}" for address in sorted(addresses)]
    _file(home).write_text("".join(f"{line}\n" for line in users + ours))
    for name in home.plan.own("namenode"):
        _refresh(home, name)


def _refresh(home: Home, name: str) -> None:
    """One that is not running, or ends meanwhile, reads the file when it starts."""
    if (before := health.daemon_states(home, [name])[name])["state"] != "running":
        return
    member = home.plan.members.get(name)
    only_it = ["-fs", f"hdfs://{member['address']}"] if member else []
    try:
        hdfs_command.run(home, "dfsadmin", *only_it, "-refreshNodes")
    except LabError:
        if health.daemon_states(home, [name])[name] == before:
            raise
