"""The subcommands of hadoop, hdfs, yarn and mapred, and the class that each one runs."""

HADOOP = "org.apache.hadoop"


def _classes(package: str, **classes: str) -> dict[str, list[str]]:
    """Subcommand to main class, followed by any fixed arguments."""
    return {name: f"{HADOOP}.{package}.{rest}".split() for name, rest in classes.items()}


_COMMON = _classes("util", classpath="Classpath", version="VersionInfo")
_JAR = _classes("util", jar="RunJar")
_TOOLS = _classes("tools", distcp="DistCp", archive="HadoopArchives")
_DAEMONLOG = _classes("log", daemonlog="LogLevel")

SUBCOMMANDS = {
    "hadoop": {
        **_classes("fs", fs="FsShell"),
        **_JAR,
        **_COMMON,
        **_TOOLS,
        **_DAEMONLOG,
        **_classes("util", checknative="NativeLibraryChecker"),
        **_classes("crypto.key", key="KeyShell"),
        **_classes("security.alias", credential="CredentialShell"),
        **_classes("tracing", trace="TraceAdmin"),
    },
    "hdfs": {
        **_classes("fs", dfs="FsShell"),
        **_COMMON,
        **_classes(
            "hdfs.server",
            namenode="namenode.NameNode",
            secondarynamenode="namenode.SecondaryNameNode",
            datanode="datanode.DataNode",
            balancer="balancer.Balancer",
            mover="mover.Mover",
        ),
        **_classes("hdfs.qjournal.server", journalnode="JournalNode"),
        "zookeeper": ["org.apache.zookeeper.server.quorum.QuorumPeerMain"],  # the kit's own
        **_classes(
            "hdfs.tools",
            dfsadmin="DFSAdmin",
            fsck="DFSck",
            getconf="GetConf",
            groups="GetGroups",
            fetchdt="DelegationTokenFetcher",
            jmxget="JMXGet",
            debug="DebugAdmin",
            haadmin="DFSHAAdmin",
            zkfc="DFSZKFailoverController",
            cacheadmin="CacheAdmin",
            crypto="CryptoAdmin",
            storagepolicies="StoragePolicyAdmin",
            oiv="offlineImageViewer.OfflineImageViewerPB",
            oiv_legacy="offlineImageViewer.OfflineImageViewer",
            oev="offlineEditsViewer.OfflineEditsViewer",
            snapshotDiff="snapshot.SnapshotDiff",
            lsSnapshottableDir="snapshot.LsSnapshottableDir",
        ),
    },
    "yarn": {
        **_JAR,
        **_COMMON,
        **_DAEMONLOG,
        **_classes(
            "yarn.server",
            resourcemanager="resourcemanager.ResourceManager",
            nodemanager="nodemanager.NodeManager",
        ),
        **_classes(
            "yarn.client.cli",
            application="ApplicationCLI application",
            applicationattempt="ApplicationCLI applicationattempt",
            container="ApplicationCLI container",
            node="NodeCLI",
            queue="QueueCLI",
            logs="LogsCLI",
            rmadmin="RMAdminCLI",
            cluster="ClusterCLI",
            top="TopCLI",
        ),
    },
    "mapred": {
        **_COMMON,
        **_TOOLS,
        **_classes("mapred", job="JobClient", queue="JobQueueClient", pipes="pipes.Submitter"),
        **_classes("streaming", streaming="HadoopStreaming"),
        **_classes("mapreduce.v2.hs", historyserver="JobHistoryServer", hsadmin="client.HSAdmin"),
    },
}
_OWN = {"3": {"hdfs": _classes("hdfs.tools", ec="ECAdmin")}}


def subcommands(release: str, script: str) -> dict[str, list[str]]:
    return SUBCOMMANDS[script] | _OWN.get(release, {}).get(script, {})


# Hadoop 1's spellings, which `hadoop` hands on.
FORWARDED = {
    **dict.fromkeys(("dfs", "dfsadmin", "fsck", "balancer", "namenode", "datanode"), "hdfs"),
    **dict.fromkeys(("secondarynamenode", "oiv", "fetchdt", "groups"), "hdfs"),
    **dict.fromkeys(("job", "queue", "pipes"), "mapred"),
}
NEED_TOOLS_JARS = ("distcp", "archive", "streaming")

# The subcommands that can do nothing while a daemon is down. Those in both run a job.
_JOBS = ("distcp", "archive", "pipes")
NEED_HDFS = (
    *("fs", "dfs", "dfsadmin", "fsck", "balancer", "mover", "groups", "cacheadmin", "crypto"),
    *("storagepolicies", "snapshotDiff", "ec", *_JOBS),
)
NEED_YARN = (
    *("application", "applicationattempt", "container", "node", "queue", "logs", "rmadmin"),
    *("cluster", "job", *_JOBS),
)
