package hlab.bridge;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.gson.Gson;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptState;
import org.apache.hadoop.mapreduce.v2.api.records.TaskId;
import org.apache.hadoop.mapreduce.v2.api.records.TaskState;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.commit.CommitterEventType;
import org.apache.hadoop.mapreduce.v2.app.commit.CommitterJobCommitEvent;
import org.apache.hadoop.mapreduce.v2.app.job.Task;
import org.apache.hadoop.mapreduce.v2.app.job.TaskAttempt;
import org.apache.hadoop.mapreduce.v2.app.job.event.JobDiagnosticsUpdateEvent;
import org.apache.hadoop.mapreduce.v2.app.job.event.JobEventType;
import org.apache.hadoop.mapreduce.v2.app.job.event.JobTaskEvent;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptDiagnosticsUpdateEvent;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptEventType;
import org.apache.hadoop.mapreduce.v2.app.job.impl.TaskImpl;
import org.apache.hadoop.mapreduce.v2.app.speculate.DefaultSpeculator;
import org.apache.hadoop.yarn.event.Dispatcher;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.event.EventHandler;

/**
 * Watches a Python job from inside its application master. It spares a {@link PythonFailure} its
 * retries, puts a failed task's reason in the application's diagnostics, and leaves the counters
 * where the submitter finds them without the history server.
 *
 * <p>It is a speculator because that is the one plug-in to which Hadoop hands the application
 * master's context.
 */
public final class JobWatch extends DefaultSpeculator {
  public static final String COUNTERS_FILE = "hlab.counters.file";
  public static final String KIT_COUNTERS = "hadoop-lab";
  public static final String NOTES_COUNTER = "Tasks with notes";
  public static final String NOTES = "_notes-";
  private static final String WANTS_SPECULATION = "hlab.map.speculative";
  private static final int SAVE_SECONDS = 40;

  private final Configuration conf;
  private final AppContext context;
  private boolean explained;

  /** Hadoop makes a speculator only if speculation is on; the constructor restores the choice. */
  public static void install(Configuration conf) {
    conf.set(MRJobConfig.MR_AM_JOB_SPECULATOR, JobWatch.class.getName());
    conf.setBoolean(WANTS_SPECULATION, conf.getBoolean(MRJobConfig.MAP_SPECULATIVE, false));
    conf.setBoolean(MRJobConfig.MAP_SPECULATIVE, true);
  }

  public JobWatch(Configuration conf, AppContext context) throws ReflectiveOperationException {
    super(conf, context);
    this.conf = conf;
    this.context = context;
    conf.set(MRJobConfig.MAP_SPECULATIVE, conf.get(WANTS_SPECULATION));
    Object handler = context.getEventHandler();
    Dispatcher dispatcher = (Dispatcher) field(handler.getClass(), "this$0").get(handler);
    EventHandler<Event<?>> listener = this::observe;
    dispatcher.register(TaskAttemptEventType.class, listener);
    dispatcher.register(JobEventType.class, listener);
    dispatcher.register(CommitterEventType.class, listener);
    if (conf.getBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false)) {
      try {
        PythonProcess.startSpare(conf, true);
      } catch (IOException fault) {
        // The first task meets the same fault, and reports it.
      }
    }
  }

  private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private void observe(Event<?> event) {
    try {
      if (event instanceof TaskAttemptDiagnosticsUpdateEvent) {
        TaskAttemptDiagnosticsUpdateEvent update = (TaskAttemptDiagnosticsUpdateEvent) event;
        if (String.valueOf(update.getDiagnosticInfo()).contains(PythonFailure.MARK)) {
          field(TaskImpl.class, "maxAttempts").setInt(task(update.getTaskAttemptID().getTaskId()), 1);
        }
      } else if (event instanceof JobTaskEvent) {
        if (((JobTaskEvent) event).getState() == TaskState.FAILED && !explained) {
          explained = true;
          explain(((JobTaskEvent) event).getTaskID());
        }
      } else if (event instanceof CommitterJobCommitEvent) {
        saveCounters(context.getJob(((CommitterJobCommitEvent) event).getJobID()).getAllCounters());
      }
    } catch (IOException | ReflectiveOperationException | RuntimeException fault) {
      // An exception on the dispatcher's thread would end the application master.
      LogFactory.getLog(JobWatch.class).warn("Could not act on " + event, fault);
    }
  }

  private Task task(TaskId id) {
    return context.getJob(id.getJobId()).getTask(id);
  }

  @SuppressWarnings("unchecked")
  private void explain(TaskId id) {
    String reason = "";
    for (TaskAttempt attempt : task(id).getAttempts().values()) {
      if (attempt.getState() == TaskAttemptState.FAILED && !attempt.getDiagnostics().isEmpty()) {
        reason = attempt.getDiagnostics().get(0);
      }
    }
    int mark = reason.indexOf(PythonFailure.MARK);
    reason = mark < 0 ? reason : reason.substring(mark + PythonFailure.MARK.length());
    context.getEventHandler().handle(new JobDiagnosticsUpdateEvent(id.getJobId(), reason.trim()));
  }

  /** Outlasts a DataNode's restart, which may also have cost the job its history. */
  private void saveCounters(Counters counters) throws IOException {
    Path file = new Path(conf.getRaw(COUNTERS_FILE));
    for (int tries = 1; ; tries++) {
      try (OutputStream out = file.getFileSystem(conf).create(file)) {
        out.write(new Gson().toJson(byGroup(counters)).getBytes(StandardCharsets.UTF_8));
        return;
      } catch (IOException fault) {
        if (tries == SAVE_SECONDS) {
          throw fault;
        }
        Uninterruptibles.sleepUninterruptibly(1, TimeUnit.SECONDS);
      }
    }
  }

  public static Map<String, Map<String, Long>> byGroup(Counters counters) {
    Map<String, Map<String, Long>> groups = new LinkedHashMap<>();
    for (CounterGroup group : counters) {
      Map<String, Long> values = new LinkedHashMap<>();
      for (Counter counter : group) {
        values.put(counter.getName(), counter.getValue());
      }
      groups.put(group.getName(), values);
    }
    return groups;
  }
}
