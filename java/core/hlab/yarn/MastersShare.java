package hlab.yarn;

import hlab.jvm.Private;
import java.util.List;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplication;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSLeafQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueue;

/**
 * Keeps application masters from filling a small cluster, where each would wait for ever for its
 * first task. Hadoop limits them only within a queue, and the FifoScheduler not at all. The agent
 * puts these tests into the schedulers, which still decide who is next.
 */
public final class MastersShare {
  private static final String SHARE = "yarn.scheduler.hlab.masters-share";
  private static final String REASON =
      "Waiting for other applications to end. Cluster's AM resource limit exceeded: " + SHARE;

  private MastersShare() {}

  /**
   * Whether this attempt has yet to get its application master, and the others' application masters
   * fill the share.
   */
  public static boolean mustWait(Object schedulerAttempt) {
    SchedulerApplicationAttempt attempt = (SchedulerApplicationAttempt) schedulerAttempt;
    if (!attempt.isWaitingForAMContainer()) {
      return false;
    }
    RMContext context = Private.get(SchedulerApplicationAttempt.class, attempt, "rmContext");
    AbstractYarnScheduler<?, ?> scheduler = (AbstractYarnScheduler<?, ?>) context.getScheduler();
    long heldMb = 0;
    for (SchedulerApplication<?> application : scheduler.getSchedulerApplications().values()) {
      SchedulerApplicationAttempt other = application.getCurrentAppAttempt();
      if (other != null && other != attempt && holdsMemory(other)) {
        heldMb += masterMb(context, other);
      }
    }
    double share = context.getYarnConfiguration().getDouble(SHARE, 1);
    double limitMb = Math.ceil(share * scheduler.getClusterResource().getMemorySize());
    if (heldMb == 0 || heldMb + masterMb(context, attempt) <= limitMb) {
      return false;
    }
    RMAppAttempt shown = Private.get(SchedulerApplicationAttempt.class, attempt, "appAttempt");
    shown.updateAMLaunchDiagnostics(REASON);
    return true;
  }

  /**
   * The CapacityScheduler always lets a queue have one application master. The FairScheduler does
   * not, so it starts none at all once there are so many busy queues that each one's share is too
   * small.
   */
  public static boolean isFirstOfFairQueue(Object queue) {
    float share = Private.get(FSQueue.class, queue, "maxAMShare");
    Resource masters = Private.get(FSLeafQueue.class, queue, "amResourceUsage");
    return share > 0 && masters.getMemorySize() == 0;
  }

  private static boolean holdsMemory(SchedulerApplicationAttempt attempt) {
    return attempt.getCurrentConsumption().getMemorySize() > 0
        || attempt.getCurrentReservation().getMemorySize() > 0;
  }

  private static long masterMb(RMContext context, SchedulerApplicationAttempt attempt) {
    RMApp application = context.getRMApps().get(attempt.getApplicationId());
    List<ResourceRequest> asked = application == null ? null : application.getAMResourceRequests();
    return asked == null || asked.isEmpty() ? 0 : asked.get(0).getCapability().getMemorySize();
  }
}
