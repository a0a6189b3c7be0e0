package hlab.warm;

import hlab.jvm.FirstJobsClasses;
import hlab.jvm.Warming;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Allocation;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ContainerUpdates;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;

/** The CapacityScheduler, answering a request at once rather than at a NodeManager's heartbeat. */
public final class Scheduler extends CapacityScheduler {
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
  public Allocation allocate(
      ApplicationAttemptId attempt,
      List<ResourceRequest> requests,
      List<ContainerId> released,
      List<String> avoided,
      List<String> noLongerAvoided,
      ContainerUpdates updates) {
    Allocation made = super.allocate(attempt, requests, released, avoided, noLongerAvoided, updates);
    if (requests.stream().anyMatch(request -> request.getNumContainers() > 0)) {
      getRMContext().getDispatcher().getEventHandler().handle(new NewRequests());
    }
    return made;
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
