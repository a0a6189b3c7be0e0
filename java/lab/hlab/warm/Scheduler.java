package hlab.warm;

import hlab.jvm.Private;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;

/**
 * The CapacityScheduler, handing out containers without waiting for a heartbeat. Hadoop's thread for
 * that dies if it draws a random node while there is none, so only this class turns it on.
 */
public final class Scheduler extends CapacityScheduler {
  private static final String ASYNCHRONOUS = "yarn.scheduler.capacity.schedule-asynchronously.";

  static {
    Private.setFinal(
        CapacityScheduler.class,
        "random",
        new Random() {
          @Override
          public int nextInt(int nodes) {
            return nodes == 0 ? 0 : super.nextInt(nodes);
          }
        });
  }

  @Override
  public void serviceInit(Configuration conf) throws Exception {
    conf.setIfUnset(ASYNCHRONOUS + "enable", "true");
    conf.setIfUnset(ASYNCHRONOUS + "scheduling-interval-ms", "40");
    super.serviceInit(conf);
  }
}
