package hlab.release;

import org.apache.hadoop.mapreduce.v2.app.client.ClientService;
import org.apache.hadoop.mapreduce.v2.app.rm.RMContainerAllocator;

public abstract class BaseAllocator extends RMContainerAllocator {
  protected BaseAllocator(ClientService clients, BaseMaster master) {
    super(clients, master.getContext(), master.policy());
  }
}
