"""The subcommands of hadoop, hdfs, yarn and mapred, and the class that each one runs."""

from hadoop_lab.errors import MisuseError

HADOOP = "org.apache.hadoop"


def _classes(package: str, **classes: str) -> dict[str, list[str]]:
    """Subcommand to main class, followed by any fixed arguments."""
    return {name: f"{HADOOP}.{package}.{rest}".split() for name, rest in classes.items()}


_COMMON = _classes("util", classpath="Classpath", version="VersionInfo")
_JAR = _classes("util", jar="RunJar")
_TOOLS = _classes("tools", distcp="DistCp", archive="HadoopArchives")
_DAEMONLOG = _classes("log", daemonlog="LogLevel")

_SHARED = {
    "hadoop": {
        **_classes("fs", fs="FsShell"),
        **_JAR,
        **_COMMON,
        **_TOOLS,
        **_DAEMONLOG,
        **_classes("util", checknative="NativeLibraryChecker"),
        **_classes("crypto.key", key="KeyShell"),
        **_classes("security.alias", credential="CredentialShell"),
        **_classes("security", kerbname="HadoopKerberosName"),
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
            app="ApplicationCLI application",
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
        **_classes("mapred.lib", sampler="InputSampler"),
        **_classes("streaming", streaming="HadoopStreaming"),
        **_classes("mapreduce.v2.hs", historyserver="JobHistoryServer", hsadmin="client.HSAdmin"),
    },
}
# What only one release has.
_OWN = {
    "2": {"hadoop": _classes("tracing", trace="TraceAdmin")},
    "3": {
        "hadoop": {
            **_classes("util", conftest="ConfTest"),
            **_classes("security", dtutil="token.DtUtilShell", kdiag="KDiag"),
        },
        "hdfs": {
            **_classes(
                "hdfs.tools",
                ec="ECAdmin",
                diskbalancer="DiskBalancerCLI",
                lsSnapshot="snapshot.LsSnapshot",
            ),
            **_classes(
                "hdfs.server",
                sps="sps.ExternalStoragePolicySatisfier",
                fsImageValidation="namenode.FsImageValidation",
            ),
        },
        "yarn": {
            **_classes(
                "yarn.client.cli", schedulerconf="SchedConfCLI", nodeattributes="NodeAttributesCLI"
            ),
            **_classes(
                "yarn.server.resourcemanager.scheduler.fair.converter",
                fs2cs="FSConfigToCSConfigConverterMain",
            ),
        },
        "mapred": _classes(
            "mapreduce.lib.output.committer.manifest.files", successfile="ManifestPrinter"
        ),
    },
}
SCRIPTS = tuple(_SHARED)
DAEMONS = (
    *("namenode", "secondarynamenode", "datanode", "journalnode", "zkfc", "zookeeper"),
    *("resourcemanager", "nodemanager", "historyserver"),
)
# Subcommands of Apache's archive, by the part of it that the kit leaves out.
LEFT_OUT = {
    "HttpFS. WebHDFS is on the NameNode's page: hlab status": ("httpfs",),
    "the test cluster. For a cluster, type: hlab up": ("minicluster",),
    "the NFS gateway": ("nfs3", "portmap"),
    "the key server": ("kms",),
    "the registry's DNS server": ("registrydns",),
    "federation": (
        *("dfsrouter", "dfsrouteradmin", "rbfbalance", "fedbalance", "router", "routeradmin"),
        *("globalpolicygenerator", "gpgadmin"),
    ),
    "the timeline server. The history server has MapReduce's jobs": (
        *("timelineserver", "timelinereader"),
    ),
    "a separate proxy. The ResourceManager has its own": ("proxyserver",),
    "the shared cache": ("sharedcachemanager", "scmadmin"),
    "the jar of this tool": (
        *("rumenfolder", "rumentrace", "gridmix", "s3guard", "archive-logs", "distch"),
        "frameworkuploader",
    ),
}


def subcommands(release: str, script: str) -> dict[str, list[str]]:
    return _SHARED[script] | _OWN[release].get(script, {})


def releases_with(script: str, subcommand: str) -> list[str]:
    return [release for release in _OWN if subcommand in subcommands(release, script)]


def require_in_kit(script: str, subcommand: str) -> None:
    for part, names in LEFT_OUT.items():
        if subcommand in names:
            raise MisuseError(f"{script} {subcommand} is not in the kit, which leaves out {part}")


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
    *("storagepolicies", "snapshotDiff", "lsSnapshot", "ec", "sps", *_JOBS),
)
NEED_YARN = (
    *("application", "applicationattempt", "container", "node", "queue", "logs", "rmadmin"),
    *("app", "cluster", "schedulerconf", "nodeattributes", "job", *_JOBS),
)
