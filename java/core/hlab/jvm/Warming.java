package hlab.jvm;

import java.io.IOException;
import java.net.Socket;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.v2.jobhistory.JHAdminConfig;
import org.apache.hadoop.net.NetUtils;

/** Work that only makes the first job quicker, and so must not make the cluster's start slower. */
public final class Warming {
  private static final int PAUSE_MS = 500;
  private static final int MOST_PAUSES = 30;

  private Warming() {}

  /** Once the history server, the last daemon to start, is there; or after a while without it. */
  public static void afterClusterStarts(Runnable work) {
    Thread waiter = new Thread(() -> {
      try {
        Thread.sleep(2 * PAUSE_MS);
        String address =
            new JobConf().get(JHAdminConfig.MR_HISTORY_ADDRESS, JHAdminConfig.DEFAULT_MR_HISTORY_ADDRESS);
        for (int pauses = 0; pauses < MOST_PAUSES && !isListening(address); pauses++) {
          Thread.sleep(PAUSE_MS);
        }
        Thread.sleep(3 * PAUSE_MS);
        work.run();
      } catch (InterruptedException stopping) {
        // There will be no first job.
      }
    }, "warming");
    waiter.setDaemon(true);
    waiter.start();
  }

  private static boolean isListening(String address) {
    try (Socket socket = new Socket()) {
      socket.connect(NetUtils.createSocketAddr(address), PAUSE_MS);
      return true;
    } catch (IOException | IllegalArgumentException notYet) {
      return false;
    }
  }
}
