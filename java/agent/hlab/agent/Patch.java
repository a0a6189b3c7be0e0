package hlab.agent;

/** Every change that the agent makes to the JDK's and Hadoop's classes. {@link Patches} says how. */
enum Patch {
  SOCKET_GUARD("java/net/ServerSocket", 2, null),
  CHANNEL_GUARD("sun/nio/ch/ServerSocketChannelImpl", 2, null),
  OWN_ADDRESS("java/net/InetAddress", 1, null),
  OLD_JETTY_GUARD("org/mortbay/jetty/Server", 1, null),
  JETTY_GUARD("org/eclipse/jetty/server/Server", 1, null),
  SPARK_JETTY_GUARD("org/sparkproject/jetty/server/Server", 1, null),
  WEBHDFS_GUARD("org/apache/hadoop/hdfs/server/datanode/web/webhdfs/WebHdfsHandler", 1, "datanode"),
  BLOCK_TRANSFER("org/apache/hadoop/hdfs/server/datanode/DataNode$DataTransfer", 1, "datanode"),
  BLOCK_PIPELINE("org/apache/hadoop/hdfs/server/datanode/DataXceiver", 1, "datanode"),
  SHORT_RETRY("org/apache/hadoop/hdfs/server/datanode/BPServiceActor", 1, "datanode"),
  JOURNAL_FORMAT("org/apache/hadoop/hdfs/qjournal/server/JNStorage", 1, "journalnode"),
  HEARTBEAT("org/apache/hadoop/yarn/server/nodemanager/NodeStatusUpdaterImpl", 1, "nodemanager"),
  MASTERS_SHARE(
      "org/apache/hadoop/yarn/server/resourcemanager/scheduler/SchedulerAppUtils",
      1,
      "resourcemanager"),
  WAITING_REASON(
      "org/apache/hadoop/yarn/server/resourcemanager/scheduler/common/fica/FiCaSchedulerApp",
      1,
      "resourcemanager"),
  FIRST_MASTER(
      "org/apache/hadoop/yarn/server/resourcemanager/scheduler/fair/FSLeafQueue",
      1,
      "resourcemanager");

  private static final Patch[] ALL = values();

  final String target;
  /** How many of the target's methods must change. */
  final int methods;
  /** The daemon that must have the target on its class path; null for none. */
  final String daemon;

  Patch(String target, int methods, String daemon) {
    this.target = target;
    this.methods = methods;
    this.daemon = daemon;
  }

  static Patch of(String className) {
    for (Patch patch : ALL) {
      if (patch.target.equals(className)) {
        return patch;
      }
    }
    return null;
  }
}
