package hlab.warm;

import hlab.master.Child;
import hlab.master.Master;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** The two kinds of MapReduce container. */
enum Role {
  MASTER(MRJobConfig.APPLICATION_MASTER_CLASS, Master.class.getName()),
  TASK(Child.YARN_CHILD, Child.class.getName());

  /** In a container's environment: "cold" refuses a waiting JVM, "stock" the kit's classes too. */
  static final String CHOICE = "HLAB_MASTER";

  final String hadoopsClass;
  final String kitsClass;

  Role(String hadoopsClass, String kitsClass) {
    this.hadoopsClass = hadoopsClass;
    this.kitsClass = kitsClass;
  }

  /** Null for a container that runs just as YARN was asked to run it. */
  static Role of(Map<String, String> environment, List<String> command) {
    // A job may bring a class path of its own, without the kit's jar.
    boolean hasKit = environment.getOrDefault("CLASSPATH", "").contains("/share/hadoop/lab/*");
    if (!hasKit || "stock".equals(environment.get(CHOICE))) {
      return null;
    }
    for (Role role : values()) {
      if (String.join(" ", command).contains(" " + role.hadoopsClass + " ")) {
        return role;
      }
    }
    return null;
  }

  /** Only its application master knows whether a task's code leaves a JVM as it found it. */
  boolean mayUseWaitingJvm(Map<String, String> environment) {
    return !environment.containsKey(CHOICE) && (this == MASTER || environment.containsKey(Child.SHARES));
  }

  String javaOptions(Configuration site) {
    if (this == MASTER) {
      return site.get(MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS, "")
          + " "
          + site.get(MRJobConfig.MR_AM_COMMAND_OPTS, "");
    }
    return site.get(MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS, "")
        + " "
        + site.get(MRJobConfig.MAP_JAVA_OPTS, site.get(JobConf.MAPRED_TASK_JAVA_OPTS, ""));
  }

  int memoryMb(Configuration site) {
    if (this == MASTER) {
      return site.getInt(MRJobConfig.MR_AM_VMEM_MB, 0);
    }
    return Math.min(
        site.getInt(MRJobConfig.MAP_MEMORY_MB, 0), site.getInt(MRJobConfig.REDUCE_MEMORY_MB, 0));
  }
}
