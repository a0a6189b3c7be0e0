package hlab.warm;

import hlab.jvm.Private;
import hlab.yarn.MastersShare;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.ContainerAllocationProposal;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.ResourceCommitRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;

/**
 * The CapacityScheduler, handing out containers without waiting for a heartbeat. Hadoop's thread for
 * that dies if it draws a random node while there is none, so only this class turns it on.
 */
public final class Scheduler extends CapacityScheduler {
  private static final String ASYNCHRONOUS = "yarn.scheduler.capacity.schedule-asynchronously.";
  private static final Semaphore ARRIVALS = new Semaphore(0);
  private static volatile Scheduler running;

  static {
    Private.setFinal(
        CapacityScheduler.class,
        "random",
        new Random() {
          @Override
          public int nextInt(int nodes) {
            restWhileIdle();
            return nodes == 0 ? 0 : super.nextInt(nodes);
          }
        });
  }

  /** That thread draws once a round, so this is where it can rest until there is an application. */
  private static void restWhileIdle() {
    try {
      ARRIVALS.drainPermits();
      if (running != null && running.applications.isEmpty()) {
        ARRIVALS.tryAcquire(1, TimeUnit.SECONDS);
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void handle(SchedulerEvent event) {
    super.handle(event);
    if (event.getType() == SchedulerEventType.APP_ATTEMPT_ADDED) {
      ARRIVALS.release();
    }
  }

  /**
   * One thread proposes and another commits, so two application masters can be proposed for the
   * last place.
   */
  @Override
  @SuppressWarnings("rawtypes")
  public void tryCommit(Resource cluster, ResourceCommitRequest request) {
    if (request.anythingAllocatedOrReserved()) {
      ContainerAllocationProposal<?, ?> first = request.getFirstAllocatedOrReservedContainer();
      SchedulerApplicationAttempt attempt =
          first.getAllocatedOrReservedContainer().getSchedulerApplicationAttempt();
      if (MastersShare.mustWait(attempt)) {
        if (!request.getContainersToAllocate().isEmpty()) {
          attempt.decUnconfirmedRes(request.getTotalAllocatedResource());
        }
        return;
      }
    }
    super.tryCommit(cluster, request);
  }

  @Override
  public void serviceInit(Configuration conf) throws Exception {
    conf.setIfUnset(ASYNCHRONOUS + "enable", "true");
    conf.setIfUnset(ASYNCHRONOUS + "scheduling-interval-ms", "40");
    super.serviceInit(conf);
    running = this;
  }
}
