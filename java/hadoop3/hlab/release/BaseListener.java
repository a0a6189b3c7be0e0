package hlab.release;

import org.apache.hadoop.mapred.TaskAttemptListenerImpl;
import org.apache.hadoop.mapreduce.security.token.JobTokenSecretManager;
import org.apache.hadoop.mapreduce.v2.app.rm.RMHeartbeatHandler;

public abstract class BaseListener extends TaskAttemptListenerImpl {
  protected BaseListener(
      BaseMaster master, JobTokenSecretManager secrets, RMHeartbeatHandler heartbeats, byte[] key) {
    super(master.getContext(), secrets, heartbeats, master.policy(), key);
  }
}
