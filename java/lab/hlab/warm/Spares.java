package hlab.warm;

import java.io.File;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.Daemon;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Keeps one JVM waiting on this NodeManager. Whatever goes wrong, the job starts normally. */
final class Spares {
  private static final Log LOG = LogFactory.getLog(Spares.class);
  // Long enough to stay out of the way of the cluster's own start.
  private static final long CHECK_SECONDS = 6;

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Daemon::new);
  private final File root;
  private Recipe recipe;
  private Spare spare;

  Spares(Configuration conf) {
    String local = conf.getTrimmedStrings(YarnConfiguration.NM_LOCAL_DIRS)[0];
    root = new File(new Path(local).toUri().getPath(), "warm-master");
    FileUtil.fullyDelete(new File(root, "unused"));
    timer.scheduleWithFixedDelay(this::renew, CHECK_SECONDS, CHECK_SECONDS, TimeUnit.SECONDS);
  }

  /**
   * The JVM that now runs the container's application master, or null if it must be started
   * normally.
   */
  synchronized Spare handOver(File folder, Map<String, String> environment, String pidFile) {
    try {
      if (spare == null || !spare.isAlive() || recipe.stamp.hasChanged()) {
        discard();
        return null;
      }
      Launch launch = Launch.prepare(folder, environment);
      String reason = launch == null ? "it is no MapReduce job" : recipe.whyNotFor(launch, folder);
      if (reason != null) {
        LOG.info(folder.getName() + " gets a new JVM, because " + reason);
        return null;
      }
      spare.become(launch, folder, pidFile);
      LOG.info(folder.getName() + " runs in the waiting JVM");
      Spare taken = spare;
      spare = null;
      return taken;
    } catch (IOException | InterruptedException | RuntimeException fault) {
      LOG.warn(folder.getName() + " gets a new JVM", fault);
      discard();
      return null;
    } finally {
      timer.execute(this::renew);
    }
  }

  /** One that has died is replaced only by the next job, so that a fault cannot make a loop. */
  private synchronized void renew() {
    try {
      if (recipe == null || recipe.stamp.hasChanged()) {
        discard();
        recipe = new Recipe();
      }
      if (spare == null) {
        spare = new Spare(recipe, new File(root, "unused"), new File(root, "classes"));
      }
    } catch (IOException | RuntimeException fault) {
      LOG.warn("Could not start a JVM for the next application master: " + fault);
    }
  }

  private void discard() {
    if (spare != null) {
      spare.discard();
      spare = null;
    }
  }
}
