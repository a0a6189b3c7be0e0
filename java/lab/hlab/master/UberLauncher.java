package hlab.master;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskUmbilicalProtocol;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptId;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.job.Job;
import org.apache.hadoop.mapreduce.v2.app.job.event.JobCounterUpdateEvent;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptContainerLaunchedEvent;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptEvent;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptEventType;
import org.apache.hadoop.mapreduce.v2.app.launcher.ContainerLauncher;
import org.apache.hadoop.mapreduce.v2.app.launcher.ContainerLauncherEvent;
import org.apache.hadoop.mapreduce.v2.app.launcher.ContainerRemoteLaunchEvent;
import org.apache.hadoop.service.AbstractService;
import org.apache.hadoop.yarn.event.Event;

/** Runs a small job's tasks in the master, one at a time, and reducers only after every map. */
final class UberLauncher extends AbstractService implements ContainerLauncher {
  static final int NO_SHUFFLE = -1;

  private final AppContext context;
  private final Job job;
  private final TaskUmbilicalProtocol umbilical;
  private final Set<File> shipped = new HashSet<>(Arrays.asList(new File(".").listFiles()));
  private final List<Task> waiting = new ArrayList<>();
  private final Map<TaskAttemptID, MapOutputFile> mapOutputs = new HashMap<>();
  private Task running;
  private Thread runner;

  UberLauncher(AppContext context, Job job, TaskUmbilicalProtocol umbilical) {
    super(UberLauncher.class.getName());
    this.context = context;
    this.job = job;
    this.umbilical = umbilical;
  }

  @Override
  public synchronized void handle(ContainerLauncherEvent event) {
    if (event.getType() == EventType.CONTAINER_REMOTE_LAUNCH) {
      Task task = ((ContainerRemoteLaunchEvent) event).getRemoteTask();
      mapOutputs.keySet().removeIf(old -> old.getTaskID().equals(task.getTaskID().getTaskID()));
      waiting.add(task);
    } else if (event.getType() == EventType.CONTAINER_REMOTE_CLEANUP) {
      TaskAttemptID ended = TypeConverter.fromYarn(event.getTaskAttemptID());
      waiting.removeIf(task -> task.getTaskID().equals(ended));
      if (running != null && running.getTaskID().equals(ended)) {
        runner.interrupt();
        running = null; // it may never notice, and must not hold up its next attempt
      }
      tell(new TaskAttemptEvent(event.getTaskAttemptID(), TaskAttemptEventType.TA_CONTAINER_CLEANED));
    }
    startNext();
  }

  private void startNext() {
    if (running != null || !isInState(STATE.STARTED)) {
      return;
    }
    boolean mapsAreDone = mapOutputs.size() == job.getTotalMaps();
    Task next =
        waiting.stream().filter(task -> task.isMapTask() || mapsAreDone).findFirst().orElse(null);
    if (next != null) {
      waiting.remove(next);
      running = next;
      tell(new TaskAttemptContainerLaunchedEvent(id(next), NO_SHUFFLE));
      count(JobCounter.TOTAL_LAUNCHED_UBERTASKS);
      count(next.isMapTask() ? JobCounter.NUM_UBER_SUBMAPS : JobCounter.NUM_UBER_SUBREDUCES);
      UberTask task = new UberTask(next, getConfig(), umbilical, new HashMap<>(mapOutputs));
      runner = new Thread(() -> finish(next, task.run()), next.getTaskID().toString());
      runner.setDaemon(true);
      runner.start();
    }
  }

  private synchronized void finish(Task task, boolean succeeded) {
    if (task != running) {
      return;
    }
    running = null;
    if (!succeeded) {
      count(JobCounter.NUM_FAILED_UBERTASKS);
    } else if (task.isMapTask()) {
      mapOutputs.put(task.getTaskID(), task.getMapOutputFile());
    }
    // Each task finds the folder as a container would have it.
    for (File file : new File(".").listFiles(file -> !shipped.contains(file))) {
      FileUtil.fullyDelete(file);
    }
    tell(new TaskAttemptEvent(id(task), TaskAttemptEventType.TA_CONTAINER_COMPLETED));
    startNext();
  }

  private static TaskAttemptId id(Task task) {
    return TypeConverter.toYarn(task.getTaskID());
  }

  private void count(JobCounter counter) {
    JobCounterUpdateEvent update = new JobCounterUpdateEvent(job.getID());
    update.addCounterUpdate(counter, 1);
    tell(update);
  }

  @SuppressWarnings("unchecked")
  private void tell(Event<?> event) {
    context.getEventHandler().handle(event);
  }
}
