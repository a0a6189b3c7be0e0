package hlab.master;

import hlab.jvm.Private;
import hlab.release.BaseAllocator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptId;
import org.apache.hadoop.mapreduce.v2.api.records.TaskId;
import org.apache.hadoop.mapreduce.v2.api.records.TaskType;
import org.apache.hadoop.mapreduce.v2.app.client.ClientService;
import org.apache.hadoop.mapreduce.v2.app.job.event.JobCounterUpdateEvent;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptContainerAssignedEvent;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptKillEvent;
import org.apache.hadoop.mapreduce.v2.app.rm.ContainerAllocator;
import org.apache.hadoop.mapreduce.v2.app.rm.ContainerAllocatorEvent;
import org.apache.hadoop.mapreduce.v2.app.rm.RMCommunicator;
import org.apache.hadoop.mapreduce.v2.app.rm.RMContainerRequestor;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.event.Event;

/**
 * Hadoop's allocator, which in uber mode lends the application master's own container to one
 * attempt at a time, and to reducers only after every map. It can stop at any point and ask YARN
 * for the rest.
 */
final class Allocator extends BaseAllocator {
  private static final int SHORTEST_PAUSE_MS = 5;
  private static final int SLOWDOWN_WHEN_QUIET = 4;

  private final Semaphore news = new Semaphore(0);
  private final Runnable beforeContainers;
  private final Object lock = new Object(); // Hadoop holds this object's own during heartbeats
  private final Map<TaskAttemptId, ContainerAllocatorEvent> waiting = new LinkedHashMap<>();
  private final Map<TaskId, TaskAttemptId> finishedMaps = new HashMap<>();
  private final Set<TaskAttemptId> shared = new HashSet<>();
  private TaskAttemptId current;
  private boolean hasStoppedSharing;
  private long pauseMs;
  private long longestPauseMs;

  Allocator(ClientService clients, Master master, Runnable beforeContainers) {
    super(clients, master);
    this.beforeContainers = beforeContainers;
  }

  static ContainerId ownContainer() {
    return ContainerId.fromString(System.getenv("CONTAINER_ID"));
  }

  @Override
  protected void serviceInit(Configuration conf) throws Exception {
    super.serviceInit(conf);
    int usualMs = Private.get(RMCommunicator.class, this, "rmPollInterval");
    longestPauseMs = SLOWDOWN_WHEN_QUIET * usualMs;
    pauseMs = usualMs;
    Private.set(RMCommunicator.class, this, "rmPollInterval", SHORTEST_PAUSE_MS);
  }

  /** Heartbeats come quickly after news, and ever more slowly without. */
  @Override
  protected void heartbeat() throws Exception {
    boolean hasNews;
    try {
      hasNews = news.tryAcquire(pauseMs, TimeUnit.MILLISECONDS);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      return;
    }
    news.drainPermits();
    pauseMs = hasNews ? 1 : Math.min(2 * pauseMs, longestPauseMs);
    super.heartbeat();
  }

  /** There may be something to ask the ResourceManager for. */
  void hurry() {
    news.release();
  }

  @Override
  protected void handleEvent(ContainerAllocatorEvent event) {
    super.handleEvent(event);
    hurry();
  }

  @Override
  public void handle(ContainerAllocatorEvent event) {
    TaskAttemptId attempt = event.getAttemptID();
    boolean isRequest = event.getType() == ContainerAllocator.EventType.CONTAINER_REQ;
    synchronized (lock) {
      if (isRequest && getJob().isUber() && !hasStoppedSharing) {
        finishedMaps.remove(attempt.getTaskId());
        waiting.put(attempt, event);
        assignNext();
      } else if (!shared.contains(attempt) && waiting.remove(attempt) == null) {
        super.handle(event);
      } else if (event.getType() == ContainerAllocator.EventType.CONTAINER_DEALLOCATE) {
        release(attempt, false);
      }
    }
  }

  /** The attempt has left the application master's container. */
  void release(TaskAttemptId attempt, boolean succeeded) {
    synchronized (lock) {
      if (attempt.equals(current)) {
        current = null;
        if (succeeded && isMap(attempt)) {
          finishedMaps.put(attempt.getTaskId(), attempt);
        }
        repeatUnservedMaps();
        assignNext();
      }
    }
  }

  /** Whether containers could now work beside the current attempt, and use its output. */
  boolean couldRunMore() {
    synchronized (lock) {
      return isOneNode() && runnable().findAny().isPresent();
    }
  }

  void stopSharing(String reason) {
    synchronized (lock) {
      if (!hasStoppedSharing) {
        hasStoppedSharing = true;
        LogFactory.getLog(Allocator.class).info("The remaining tasks get containers, because " + reason);
        beforeContainers.run();
        repeatUnservedMaps();
        waiting.values().forEach(super::handle);
        waiting.clear();
      }
    }
  }

  /** A node's shuffle serves a job only once one of its tasks has had a container there. */
  private void repeatUnservedMaps() {
    if (hasStoppedSharing && !isOneNode() && getJob().getTotalReduces() > 0) {
      for (TaskAttemptId map : finishedMaps.values()) {
        tell(new TaskAttemptKillEvent(map, "Its output is needed in a container"));
      }
      finishedMaps.clear();
    }
  }

  private boolean isOneNode() {
    return Private.<Integer>get(RMContainerRequestor.class, this, "clusterNmCount") == 1;
  }

  private Stream<TaskAttemptId> runnable() {
    boolean mapsAreDone = finishedMaps.size() == getJob().getTotalMaps();
    return waiting.keySet().stream().filter(attempt -> isMap(attempt) || mapsAreDone);
  }

  private void assignNext() {
    if (current != null || (current = runnable().findFirst().orElse(null)) == null) {
      return;
    }
    waiting.remove(current);
    shared.add(current);
    if (isMap(current)) {
      count(JobCounter.OTHER_LOCAL_MAPS);
    }
    String host = System.getenv("NM_HOST");
    NodeId node = NodeId.newInstance(host, Integer.parseInt(System.getenv("NM_PORT")));
    String pages = host + ":" + System.getenv("NM_HTTP_PORT");
    Container own =
        Container.newInstance(ownContainer(), node, pages, Resource.newInstance(0, 0), null, null);
    tell(new TaskAttemptContainerAssignedEvent(current, own, applicationACLs));
  }

  private static boolean isMap(TaskAttemptId attempt) {
    return attempt.getTaskId().getTaskType() == TaskType.MAP;
  }

  void count(JobCounter counter) {
    JobCounterUpdateEvent update = new JobCounterUpdateEvent(getJob().getID());
    update.addCounterUpdate(counter, 1);
    tell(update);
  }

  @SuppressWarnings("unchecked")
  void tell(Event<?> event) {
    eventHandler.handle(event);
  }
}
