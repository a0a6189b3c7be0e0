package hlab.release;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.MRAppMaster;
import org.apache.hadoop.mapreduce.v2.app.TaskAttemptListener;
import org.apache.hadoop.mapreduce.v2.app.rm.preemption.AMPreemptionPolicy;
import org.apache.hadoop.yarn.api.records.ContainerId;

public abstract class BaseMaster extends MRAppMaster {
  private AMPreemptionPolicy policy;

  protected BaseMaster(ContainerId own, String host, int port, int pagePort, long submitted) {
    super(own.getApplicationAttemptId(), own, host, port, pagePort, submitted);
  }

  protected abstract TaskAttemptListener createListener();

  @Override
  protected TaskAttemptListener createTaskAttemptListener(AppContext context, AMPreemptionPolicy same) {
    return createListener();
  }

  @Override
  protected AMPreemptionPolicy createPreemptionPolicy(Configuration conf) {
    return policy();
  }

  /** The allocator is made before Hadoop asks for this. */
  AMPreemptionPolicy policy() {
    if (policy == null) {
      policy = super.createPreemptionPolicy(getConfig());
    }
    return policy;
  }
}
