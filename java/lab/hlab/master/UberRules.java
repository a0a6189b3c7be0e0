package hlab.master;

import hlab.jvm.Private;
import java.util.Arrays;
import java.util.Map;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.jobhistory.JobHistoryParser.TaskInfo;
import org.apache.hadoop.mapreduce.v2.api.records.TaskId;
import org.apache.hadoop.mapreduce.v2.api.records.TaskType;
import org.apache.hadoop.mapreduce.v2.app.job.Job;
import org.apache.hadoop.mapreduce.v2.app.job.Task;
import org.apache.hadoop.mapreduce.v2.app.job.impl.TaskImpl;

/** Keeps a job out of uber mode if running inside the master could show in its results. */
final class UberRules {
  private static final int MOST_REDUCERS = 8;
  private static final String[] NEED_A_JVM = {
    MRJobConfig.MAPREDUCE_JOB_CLASSLOADER,
    MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA,
    MRJobConfig.TASK_PROFILE,
    MRJobConfig.MAP_FAILURES_MAX_PERCENT,
    MRJobConfig.REDUCE_FAILURES_MAXPERCENT,
    MRJobConfig.MAP_SKIP_MAX_RECORDS,
    MRJobConfig.REDUCE_SKIP_MAXGROUPS,
  };
  private static final String[] ENVIRONMENTS = {
    MRJobConfig.MAP_ENV, MRJobConfig.REDUCE_ENV, JobConf.MAPRED_TASK_ENV
  };

  private final int mapAttempts;
  private final int reduceAttempts;

  UberRules(Configuration conf) {
    mapAttempts = conf.getInt(MRJobConfig.MAP_MAX_ATTEMPTS, 4);
    reduceAttempts = conf.getInt(MRJobConfig.REDUCE_MAX_ATTEMPTS, 4);
    String obstacle = obstacle(conf);
    if (obstacle != null && conf.getBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false)) {
      LogFactory.getLog(UberRules.class).info("Tasks get containers, because of " + obstacle);
      conf.setBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false);
    }
    // Hadoop's limit of one is its own launcher's, which mixes up the reducers' files.
    String[] sources = conf.getPropertySources(MRJobConfig.JOB_UBERTASK_MAXREDUCES);
    if (sources == null || Arrays.asList(sources).contains("mapred-default.xml")) {
      conf.setInt(MRJobConfig.JOB_UBERTASK_MAXREDUCES, MOST_REDUCERS);
    }
  }

  private static String obstacle(Configuration conf) {
    for (String name : NEED_A_JVM) {
      if (!conf.getTrimmed(name, "").matches("(?i)|0|false")) {
        return name;
      }
    }
    if (conf.getRaw("hlab.python.env") != null) {
      return null; // hlab run's bridge gives each task's Python its environment and memory
    }
    for (String name : ENVIRONMENTS) {
      if (!conf.getTrimmed(name, "").isEmpty() || !conf.getPropsWithPrefix(name + ".").isEmpty()) {
        return name;
      }
    }
    for (String name : new String[] {MRJobConfig.MAP_JAVA_OPTS, MRJobConfig.REDUCE_JAVA_OPTS}) {
      String options = conf.getTrimmed(name, conf.getTrimmed(JobConf.MAPRED_TASK_JAVA_OPTS, ""));
      if (!options.equals(conf.getTrimmed(MRJobConfig.MR_AM_COMMAND_OPTS))) {
        return "Java options other than the master's: " + options;
      }
    }
    return null;
  }

  /** Hadoop allows an uber task one attempt, but {@link UberLauncher} can try again. */
  void restoreAttempts(Job job) {
    for (Task task : job.getTasks().values()) {
      int attempts = task.getType() == TaskType.MAP ? mapAttempts : reduceAttempts;
      Private.set(TaskImpl.class, task, "maxAttempts", attempts);
    }
  }

  /** No shuffle serves the output of maps that ran inside an earlier master, so they run again. */
  static void forgetUberTasks(Map<TaskId, TaskInfo> recovered) {
    if (recovered.entrySet().stream()
        .filter(task -> task.getKey().getTaskType() == TaskType.MAP)
        .flatMap(task -> task.getValue().getAllTaskAttempts().values().stream())
        .anyMatch(
            attempt ->
                "SUCCEEDED".equals(attempt.getTaskStatus())
                    && attempt.getShufflePort() == UberLauncher.NO_SHUFFLE)) {
      recovered.clear();
    }
  }
}
