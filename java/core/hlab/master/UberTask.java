package hlab.master;

import com.google.common.base.Throwables;
import hlab.jvm.Engine;
import hlab.jvm.Private;
import hlab.release.Calls;
import java.io.IOException;
import java.security.PrivilegedAction;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.ReduceTask;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskUmbilicalProtocol;
import org.apache.hadoop.mapred.YarnOutputFiles;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptId;
import org.apache.hadoop.mapreduce.v2.util.MRApps;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.StringUtils;

/**
 * One attempt inside the application master, with its own thread, classes, file systems and
 * counters.
 */
final class UberTask {
  private static final Log LOG = LogFactory.getLog(UberTask.class);
  private static final long GRACE_MS = 1_000;

  final TaskAttemptId id;
  private final Task task;
  private final UberRules rules;
  private final TaskUmbilicalProtocol umbilical;
  private final Consumer<String> evict;
  private final JobConf conf;
  private final TaskClasses classes;
  private final Thread thread;
  private MapOutputFile output;
  private volatile boolean hasSucceeded;
  private volatile boolean isCancelled;

  /** Evict is called, with the reason, if the attempt turns out to need a container. */
  UberTask(
      Task task,
      UberRules rules,
      TaskUmbilicalProtocol umbilical,
      Map<TaskAttemptID, MapOutputFile> mapOutputs,
      Consumer<String> evict) {
    this.task = task;
    this.rules = rules;
    this.umbilical = umbilical;
    this.evict = evict;
    id = TypeConverter.toYarn(task.getTaskID());
    conf = rules.newTaskConf();
    classes = new TaskClasses(rules.classes, this::check);
    thread = new Thread(this::runAsOwnUser, id.toString());
    thread.setDaemon(true);
    thread.setContextClassLoader(classes);
    // The application master's own handler would end the JVM.
    thread.setUncaughtExceptionHandler((ended, fault) -> LOG.warn("Stopped " + id, fault));
    if (!task.isMapTask()) {
      ((ReduceTask) task).setLocalMapFiles(mapOutputs);
    }
  }

  void start() {
    thread.start();
  }

  void cancel() {
    isCancelled = true;
    thread.interrupt();
  }

  /** Tells whether the attempt is over. A cancelled one that will not end is stopped by force. */
  @SuppressWarnings("deprecation")
  boolean awaitEnd(long millis) throws InterruptedException {
    thread.join(millis);
    if (isCancelled) {
      thread.join(GRACE_MS);
      thread.stop();
      return true;
    }
    return !thread.isAlive();
  }

  boolean hasSucceeded() {
    return hasSucceeded;
  }

  boolean isCancelled() {
    return isCancelled;
  }

  /** Puts a successful map's output in place of any earlier attempt's. */
  void addOutput(Map<TaskAttemptID, MapOutputFile> mapOutputs) {
    if (hasSucceeded && task.isMapTask()) {
      mapOutputs.keySet().removeIf(old -> old.getTaskID().equals(task.getTaskID().getTaskID()));
      mapOutputs.put(task.getTaskID(), output);
    }
  }

  /** A class that only the data names, or a computed string, is first seen when it is loaded. */
  private void check(String className) {
    String obstacle = rules.code.obstacle(className);
    if (obstacle != null) {
      leave(obstacle);
      throw new LinkageError(obstacle);
    }
  }

  private void leave(String reason) {
    isCancelled = true;
    evict.accept(reason);
  }

  private void runAsOwnUser() {
    // Hadoop caches file systems by user object.
    UserGroupInformation user =
        UserGroupInformation.createRemoteUser(conf.get(MRJobConfig.USER_NAME));
    user.addCredentials(conf.getCredentials());
    Shared.startAttempt();
    hasSucceeded = user.doAs((PrivilegedAction<Boolean>) () -> attempt(user));
  }

  private boolean attempt(UserGroupInformation user) {
    try {
      configure();
      FileSystem.get(conf).setWorkingDirectory(conf.getWorkingDirectory());
      task.run(conf, umbilical);
      return true;
    } catch (Throwable fault) {
      freeSortBuffer();
      if (Throwables.getRootCause(fault) instanceof OutOfMemoryError) {
        leave(id + " ran out of memory in the application master's heap");
      }
      report(fault);
      return false;
    } finally {
      try {
        FileSystem.closeAllForUGI(user);
      } catch (IOException fault) {
        LOG.warn("Could not close the file systems of " + id, fault);
      }
      classes.release();
    }
  }

  private void configure() throws Exception {
    conf.setBoolean("mapreduce.task.uberized", true);
    // A later application master shares with no task.
    conf.setInt(MRJobConfig.APPLICATION_ATTEMPT_ID, 1);
    conf.setClass(MRConfig.TASK_LOCAL_OUTPUT_CLASS, YarnOutputFiles.class, MapOutputFile.class);
    conf.setIfUnset(MRConfig.RESOURCE_CALCULATOR_PROCESS_TREE, OwnProcess.class.getName());
    Private.call(Class.forName(Child.YARN_CHILD), null, "configureLocalDirs", task, conf);
    task.localizeConfiguration(conf);
    MRApps.setupDistributedCacheLocal(conf);
    // It outlives the attempt, so it has a configuration that does not hold the attempt's classes.
    output = new YarnOutputFiles();
    output.setConf(new JobConf(conf));
    conf.setClassLoader(classes);
    task.setConf(conf);
  }

  /** A map that fails may leave its spill thread waiting, and with it a third of the heap. */
  private void freeSortBuffer() {
    for (Thread other : Thread.getAllStackTraces().keySet()) {
      if (other.getContextClassLoader() == classes && other.getName().equals("SpillThread")) {
        other.interrupt();
      }
    }
  }

  private void report(Throwable fault) {
    LOG.warn("Exception running " + id, fault);
    Private.<AtomicBoolean>get(Task.class, task, "taskDone").set(true); // ends its reporter
    if (isCancelled) {
      return; // the application master aborts a killed attempt's output
    }
    try {
      Private.call(Task.class, task, "taskCleanup", umbilical);
    } catch (Exception later) {
      LOG.info("Exception cleaning up", later);
    }
    try {
      // Hive says only that a TRANSFORM script has failed, and not how.
      String printed = Engine.find() == null ? "" : Shared.lastErrors();
      Calls.fatalError(umbilical, task.getTaskID(), StringUtils.stringifyException(fault) + printed);
    } catch (IOException | RuntimeException later) {
      LOG.warn("Could not report the failure", later);
    }
  }
}
