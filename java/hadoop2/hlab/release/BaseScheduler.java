package hlab.release;

import java.util.List;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Allocation;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ContainerUpdates;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;

public abstract class BaseScheduler extends CapacityScheduler {
  protected abstract void afterAllocate(List<ResourceRequest> requests);

  @Override
  public Allocation allocate(
      ApplicationAttemptId attempt, List<ResourceRequest> requests,
      List<ContainerId> released, List<String> avoided, List<String> welcome, ContainerUpdates updates) {
    Allocation made = super.allocate(attempt, requests, released, avoided, welcome, updates);
    afterAllocate(requests);
    return made;
  }
}
