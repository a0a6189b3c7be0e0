package hlab.master;

import hlab.jvm.Reuse;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.ShuffleHandler;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskUmbilicalProtocol;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptId;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptContainerLaunchedEvent;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptEvent;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptEventType;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptKillEvent;
import org.apache.hadoop.mapreduce.v2.app.launcher.ContainerLauncher.EventType;
import org.apache.hadoop.mapreduce.v2.app.launcher.ContainerLauncherEvent;
import org.apache.hadoop.mapreduce.v2.app.launcher.ContainerRemoteLaunchEvent;

/**
 * Runs attempts in the application master and clears up after each, as a NodeManager does for
 * containers.
 */
final class UberLauncher {
  // Past either, starting JVMs costs less than making other tasks wait. Time on the clock gets the
  // longer limit, since a busy machine stretches it.
  private static final long MOST_CPU_MS = 3_000;
  private static final long MOST_CLOCK_MS = 15_000;
  private static final long LOOK_MS = 250;

  private final UberRules rules;
  private final Allocator allocator;
  private final TaskUmbilicalProtocol umbilical;
  private final TaskFolder folder = new TaskFolder();
  private final TaskProcesses processes;
  private final Map<TaskAttemptID, MapOutputFile> mapOutputs = new HashMap<>();
  private UberTask running;

  UberLauncher(
      UberRules rules, Allocator allocator, TaskUmbilicalProtocol umbilical, TaskProcesses processes)
      throws IOException {
    this.rules = rules;
    this.allocator = allocator;
    this.umbilical = umbilical;
    this.processes = processes;
  }

  synchronized void handle(ContainerLauncherEvent event) {
    TaskAttemptId id = event.getTaskAttemptID();
    if (event.getType() == EventType.CONTAINER_REMOTE_LAUNCH) {
      launch(id, ((ContainerRemoteLaunchEvent) event).getRemoteTask());
    } else if (event.getType() == EventType.CONTAINER_REMOTE_CLEANUP) {
      if (running != null && running.id.equals(id)) {
        allocator.stopSharing(id + " was killed, and its thread may linger");
        Reuse.refuse(id + " was killed");
        running.cancel();
      }
      allocator.tell(new TaskAttemptEvent(id, TaskAttemptEventType.TA_CONTAINER_CLEANED));
    }
  }

  private void launch(TaskAttemptId id, Task task) {
    int shufflePort =
        allocator
            .getConfig()
            .getInt(ShuffleHandler.SHUFFLE_PORT_CONFIG_KEY, ShuffleHandler.DEFAULT_SHUFFLE_PORT);
    allocator.tell(new TaskAttemptContainerLaunchedEvent(id, shufflePort));
    allocator.count(JobCounter.TOTAL_LAUNCHED_UBERTASKS);
    allocator.count(task.isMapTask() ? JobCounter.NUM_UBER_SUBMAPS : JobCounter.NUM_UBER_SUBREDUCES);
    UberTask attempt =
        new UberTask(task, rules, umbilical, new HashMap<>(mapOutputs), why -> evict(id, why));
    running = attempt;
    Thread watcher = new Thread(() -> watch(attempt), "watcher of " + id);
    watcher.setDaemon(true);
    watcher.start();
  }

  /** A killed attempt is run again, and does not count as a failure. */
  private void evict(TaskAttemptId id, String reason) {
    allocator.stopSharing(reason);
    allocator.tell(new TaskAttemptKillEvent(id, "It needs a container, because " + reason));
  }

  private void watch(UberTask attempt) {
    try {
      long start = System.nanoTime();
      long cpuBefore = processes.cpuMillis();
      attempt.start();
      while (!attempt.awaitEnd(LOOK_MS)) {
        if (allocator.couldRunMore()
            && (processes.cpuMillis() - cpuBefore > MOST_CPU_MS
                || TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) > MOST_CLOCK_MS)) {
          allocator.stopSharing(attempt.id + " is taking long");
        }
      }
      processes.killAll();
      folder.reset();
    } catch (Exception fault) {
      allocator.stopSharing("what " + attempt.id + " did cannot be undone: " + fault);
    }
    finish(attempt);
  }

  private synchronized void finish(UberTask attempt) {
    running = null;
    if (!attempt.isCancelled()) {
      if (!attempt.hasSucceeded()) {
        allocator.count(JobCounter.NUM_FAILED_UBERTASKS);
      }
      attempt.addOutput(mapOutputs);
      allocator.tell(new TaskAttemptEvent(attempt.id, TaskAttemptEventType.TA_CONTAINER_COMPLETED));
    }
    allocator.release(attempt.id, attempt.hasSucceeded() && !attempt.isCancelled());
  }
}
