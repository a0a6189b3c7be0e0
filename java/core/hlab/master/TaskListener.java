package hlab.master;

import hlab.jvm.Private;
import hlab.release.BaseListener;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskAttemptListenerImpl;
import org.apache.hadoop.mapreduce.security.token.JobTokenSecretManager;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.net.NetUtils;

/**
 * A task's question "may I commit?" often overtakes its own notice that it is ready to, and a no
 * makes it sleep for a second. This asks again for a moment first; Hadoop still gives the answer.
 */
final class TaskListener extends BaseListener {
  private static final int LONGEST_PAUSE_MS = 128;

  private final AppContext context;
  private final Allocator allocator;

  TaskListener(Master master, JobTokenSecretManager secrets, Allocator allocator, byte[] key) {
    super(master, secrets, allocator, key);
    this.allocator = allocator;
    context = master.getContext();
  }

  /** Uber tasks call this object directly, so its server waits for {@link #listen}. */
  @Override
  protected void startRpcServer() {
    if (context.getAllJobs().values().iterator().next().isUber()) {
      InetSocketAddress unused = NetUtils.createSocketAddrForHost(context.getNMHostname(), 0);
      Private.set(TaskAttemptListenerImpl.class, this, "address", unused);
    } else {
      listen();
    }
  }

  void listen() {
    super.startRpcServer();
  }

  @Override
  public void done(TaskAttemptID attempt) throws IOException {
    super.done(attempt);
    if (!context.getAllJobs().values().iterator().next().isUber()) {
      allocator.hurry();
    }
  }

  @Override
  public boolean canCommit(TaskAttemptID attempt) throws IOException {
    for (int pause = 1; pause <= LONGEST_PAUSE_MS; pause *= 2) {
      if (super.canCommit(attempt)) {
        return true;
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
    }
    return super.canCommit(attempt);
  }
}
