"""Faults that a running NameNode shows."""

import json
from collections.abc import Iterator

from hadoop_lab.cluster.node import hdfs_command, health, leases, room
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.diagnose.evidence import Evidence, Finding, start_up

LEAVE = "hdfs dfsadmin -safemode leave"


def _leave_safe_mode(home: Home) -> None:
    hdfs_command.run(home, *LEAVE.split()[1:])


def safe_mode(evidence: Evidence) -> Iterator[Finding]:
    said = " ".join(evidence.namenode["Safemode"].split())
    if health.LOW_ON_DISK in said:
        cause = "HDFS went into safe mode because the NameNode's disk was full."
        fix = None if room.fault(evidence.home) else start_up
        yield Finding("safe-mode", cause, "Once there is room: hlab up", fix)
    elif "turned on manually" in said:
        cause = "HDFS was put into safe mode by hand, and takes no writes."
        yield Finding("safe-mode", cause, f"Leave it: {LEAVE}", _leave_safe_mode)
    elif said and len(evidence.health.datanodes) < evidence.home.plan.workers:
        cause = "HDFS is in safe mode until its DataNodes have reported their blocks."
        yield Finding("safe-mode", cause, "It ends by itself once they are all running")
    elif said:
        yield Finding(
            "safe-mode",
            f"HDFS stays in safe mode because blocks are missing from its DataNodes. {said}",
            "Put the DataNodes' folders back. To give those files up instead: "
            f"{LEAVE} && hdfs fsck / -delete",
        )


def no_datanode_takes_writes(evidence: Evidence) -> Iterator[Finding]:
    evidence.require("namenode")
    nodes, workers = evidence.health.datanodes, evidence.home.plan.workers
    states = [it["state"] for name, it in evidence.health.daemons.items() if "datanode" in name]
    if nodes and all(node["state"] != "In Service" for node in nodes):
        yield Finding(
            "excluded",
            "DataNodes are running, but all are decommissioned, so writes reach 0 nodes.",
            f"Take them out of {evidence.home.setting('dfs.hosts.exclude')} on the master, and "
            "run: hdfs dfsadmin -refreshNodes",
        )
    elif len(nodes) < workers and set(states) == {"running"}:
        yield Finding(
            "not-joined",
            f"Every DataNode is running, but only {len(nodes)} of {workers} have joined.",
            "hlab up checks the hosts' names and routes, and hlab logs datanode has their side",
        )


def damaged_blocks(evidence: Evidence) -> Iterator[Finding]:
    counts = evidence.namesystem
    if evidence.namenode["Safemode"]:
        return
    if counts["MissingBlocks"]:
        files = sorted(
            {line.partition("\t")[2] for line in json.loads(evidence.namenode["CorruptFiles"])}
        )
        yield Finding(
            "missing-blocks",
            f"{counts['MissingBlocks']} block(s) have no good copy, in {', '.join(files[:5])}.",
            "Start any DataNode that is down. Otherwise put those files again, or give them up: "
            "hdfs fsck / -delete",
        )
    elif counts["UnderReplicatedBlocks"] and not counts["PendingReplicationBlocks"]:
        yield Finding(
            "under-replicated",
            f"{counts['UnderReplicatedBlocks']} block(s) have fewer good copies than their files "
            f"ask for, with {len(evidence.health.datanodes)} DataNode(s) running.",
            "hdfs fsck / names the files. If they ask for more copies than there are workers: "
            f"hdfs dfs -setrep {min(3, evidence.home.plan.workers)} PATH",
        )


def abandoned_files(evidence: Evidence) -> Iterator[Finding]:
    evidence.require("namenode")
    if paths := leases.abandoned(evidence.home):
        cause = f"A writer died and left {', '.join(paths[:5])} open, which holds up readers."
        yield Finding("open-files", cause, "Close what it left: hlab up", leases.recover)


def failed_round_trip(evidence: Evidence) -> Iterator[Finding]:
    is_explained = (
        evidence.health.problems
        or room.fault(evidence.home)
        or any(no_datanode_takes_writes(evidence))
    )
    if not is_explained and (fault := health.round_trip_fault(evidence.home)):
        remedy = "Uploads go to a DataNode's page, which must answer from here: hlab logs datanode"
        yield Finding("webhdfs", fault, remedy)


RULES = (safe_mode, no_datanode_takes_writes, damaged_blocks, abandoned_files, failed_round_trip)
