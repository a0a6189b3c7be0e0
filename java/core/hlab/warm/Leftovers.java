package hlab.warm;

import hlab.jvm.Private;
import hlab.master.ProcessStat;
import hlab.release.Calls;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.jobhistory.JobHistoryEventHandler;
import org.apache.hadoop.mapreduce.v2.app.job.impl.TaskAttemptImpl;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.hadoop.yarn.client.api.NMTokenCache;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;

/** What Hadoop leaves in a JVM after a container, since it expects that JVM to exit. */
final class Leftovers {
  // These serve any caller, and end by themselves when idle.
  private static final Pattern SHARED_THREADS = Pattern.compile(
      "IPC (Client|Parameter).*|LeaseRenewer.*|process reaper|Keep-Alive-.*|Attach Listener"
          + "|org\\.apache\\.hadoop\\..*(PeerCache|ReferenceCleaner).*|client DomainSocketWatcher"
          + "|ForkJoinPool\\.commonPool-.*");
  private static final long THREADS_END_MS = 1_000;
  // Well within the part of a container that Python leaves to the JVM.
  private static final long MOST_RESIDENT_MB = 300;
  private static final int COLLECTIONS_TO_SHRINK = 4; // the serial collector gives back in steps

  private final Set<Thread> ownThreads = Thread.getAllStackTraces().keySet();
  private final Properties ownProperties = (Properties) System.getProperties().clone();

  /** Does what the JVM's exit would: closes the container's files and its log. */
  static void closeFiles() throws Exception {
    FileSystem.closeAll();
    DefaultMetricsSystem.shutdown();
    ShutdownHookManager hooks = ShutdownHookManager.get();
    for (Object entry : Private.<List<?>>call(hooks.getClass(), hooks, "getShutdownHooksInOrder")) {
      Private.<Runnable>call(entry.getClass(), entry, "getHook").run();
    }
    hooks.clearShutdownHooks();
    LogManager.getLoggerRepository().setThreshold(Level.OFF);
  }

  /** Throws IllegalStateException if the JVM is unfit for another container. */
  void clear(Role role) throws Exception {
    long deadline = System.currentTimeMillis() + THREADS_END_MS;
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!ownThreads.contains(thread) && !SHARED_THREADS.matcher(thread.getName()).matches()) {
        thread.join(Math.max(1, deadline - System.currentTimeMillis()));
        if (thread.isAlive()) {
          throw new IllegalStateException("the thread " + thread.getName() + " is still running");
        }
      }
    }
    System.setProperties((Properties) ownProperties.clone());
    forgetContainer();
    if (role == Role.MASTER) {
      forgetJob();
    }
    if (residentMb() > MOST_RESIDENT_MB) {
      shrink();
    }
    if (residentMb() > MOST_RESIDENT_MB) {
      throw new IllegalStateException("it has grown to " + residentMb() + " MB");
    }
  }

  static void forgetContainer() {
    UserGroupInformation.reset();
    Private.<Map<?, ?>>get(Configuration.class, null, "CACHE_CLASSES").clear(); // with the missing ones
    Private.set(ReflectionUtils.class, null, "serialFactory", null);
  }

  private static void forgetJob() {
    Class<?> attempts = TaskAttemptImpl.class;
    Private.set(attempts, null, "commonContainerSpec", null);
    Private.<AtomicBoolean>get(attempts, null, "initialClasspathFlag").set(false);
    Private.<Map<?, ?>>get(JobHistoryEventHandler.class, null, "fileMap").clear();
    NMTokenCache.getSingleton().clearCache();
    Calls.forgetJob();
  }

  static void shrink() {
    for (int done = 0; done < COLLECTIONS_TO_SHRINK; done++) {
      System.gc();
    }
  }

  private static long residentMb() {
    return ProcessStat.of("self").residentBytes() >> 20;
  }
}
