package hlab.warm;

import hlab.jvm.FirstJobsClasses;
import hlab.jvm.Warming;
import hlab.release.BaseScheduler;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;

/** The CapacityScheduler, answering a request at once rather than at a NodeManager's heartbeat. */
public final class Scheduler extends BaseScheduler {
  private static final class NewRequests extends SchedulerEvent {
    NewRequests() {
      super(SchedulerEventType.NODE_UPDATE);
    }
  }

  @Override
  public void serviceStart() throws Exception {
    super.serviceStart();
    Warming.afterClusterStarts(() -> FirstJobsClasses.load('R'));
  }

  @Override
  @SuppressWarnings("unchecked")
  protected void afterAllocate(List<ResourceRequest> requests) {
    if (requests.stream().anyMatch(request -> request.getNumContainers() > 0)) {
      getRMContext().getDispatcher().getEventHandler().handle(new NewRequests());
    }
  }

  @Override
  public void handle(SchedulerEvent event) {
    if (!(event instanceof NewRequests)) {
      super.handle(event);
      return;
    }
    // The least busy node comes first, and among equals the same one, whose JVMs are the warmest.
    List<FiCaSchedulerNode> nodes = getAllNodes();
    nodes.sort(
        Comparator.comparingInt(FiCaSchedulerNode::getNumContainers)
            .thenComparing(FiCaSchedulerNode::getNodeID));
    int before;
    do {
      before = getRootQueueMetrics().getAllocatedContainers();
      nodes.forEach(node -> nodeUpdate(node.getRMNode()));
    } while (getRootQueueMetrics().getAllocatedContainers() > before);
  }
}
