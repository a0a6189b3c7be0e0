package hlab.master;

import hlab.jvm.Private;
import java.io.IOException;
import java.security.PrivilegedAction;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.conf.Configuration;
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
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.StringUtils;

/** One attempt inside the master, with its own classes, file systems, counters and files. */
final class UberTask {
  private static final Log LOG = LogFactory.getLog(UberTask.class);

  private final Task task;
  private final JobConf conf;
  private final TaskUmbilicalProtocol umbilical;

  UberTask(
      Task task,
      Configuration jobConf,
      TaskUmbilicalProtocol umbilical,
      Map<TaskAttemptID, MapOutputFile> mapOutputs) {
    this.task = task;
    this.conf = new JobConf(jobConf);
    this.umbilical = umbilical;
    if (!task.isMapTask()) {
      ((ReduceTask) task).setLocalMapFiles(mapOutputs);
    }
  }

  /** Tells whether it succeeded. */
  boolean run() {
    // Hadoop caches file systems by user object, and counts their bytes in one table for the JVM.
    // The master's own keep their old rows, so the task's counters hold its work alone.
    UserGroupInformation user =
        UserGroupInformation.createRemoteUser(conf.get(MRJobConfig.USER_NAME));
    user.addCredentials(conf.getCredentials());
    synchronized (FileSystem.class) {
      Private.<Map<?, ?>>get(FileSystem.class, null, "statisticsTable").clear();
    }
    return user.doAs((PrivilegedAction<Boolean>) () -> attempt(user));
  }

  private boolean attempt(UserGroupInformation user) {
    try {
      configure();
      FileSystem.get(conf).setWorkingDirectory(conf.getWorkingDirectory());
      task.run(conf, umbilical);
      return true;
    } catch (Throwable fault) {
      freeSortBuffer();
      report(fault);
      return false;
    } finally {
      try {
        FileSystem.closeAllForUGI(user);
      } catch (IOException fault) {
        LOG.warn("Could not close the file systems of " + task.getTaskID(), fault);
      }
    }
  }

  private void configure() throws Exception {
    conf.setClassLoader(new TaskClasses());
    Thread.currentThread().setContextClassLoader(conf.getClassLoader());
    conf.setBoolean("mapreduce.task.uberized", true);
    conf.setClass(MRConfig.TASK_LOCAL_OUTPUT_CLASS, YarnOutputFiles.class, MapOutputFile.class);
    conf.setIfUnset(MRConfig.RESOURCE_CALCULATOR_PROCESS_TREE, OwnProcess.class.getName());
    Private.call(Class.forName(Child.YARN_CHILD), null, "configureLocalDirs", task, conf);
    task.localizeConfiguration(conf);
    task.setConf(conf);
  }

  /** A map that fails may leave its spill thread waiting, and with it a third of the heap. */
  private void freeSortBuffer() {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      boolean isOwn = thread.getContextClassLoader() == conf.getClassLoader();
      if (isOwn && thread.getName().equals("SpillThread")) {
        thread.interrupt();
      }
    }
  }

  private void report(Throwable fault) {
    LOG.warn("Exception running " + task.getTaskID(), fault);
    Private.<AtomicBoolean>get(Task.class, task, "taskDone").set(true); // ends its reporter
    try {
      Private.call(Task.class, task, "taskCleanup", umbilical);
    } catch (Exception later) {
      LOG.info("Exception cleaning up", later);
    }
    try {
      if (!Thread.currentThread().isInterrupted()) {
        umbilical.fatalError(task.getTaskID(), StringUtils.stringifyException(fault));
      }
    } catch (IOException | RuntimeException later) {
      LOG.warn("Could not report the failure", later);
    }
  }
}
