package hlab.client;

import hlab.fs.LocalFiles;
import hlab.jvm.ClassPathStamp;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * One JVM that runs Hadoop's own command-line classes for the launchers (commands/resident.py).
 *
 * <p>A launcher makes two FIFOs in this JVM's folder and writes their name to the FIFO "requests".
 * If the call is declined, the launcher starts a JVM of its own. When jars or configuration change,
 * this JVM declines everything and exits once idle, and the supervisor starts another.
 */
public final class Resident {
  private static final int MOST_CALLS = 16;
  private static final long TIDY_SECONDS = 5;
  private static final long MOST_IDLE_HEAP = 96 << 20;

  private final String identity = System.getenv("HLAB_RESIDENT_IDENTITY");
  private final ClassPathStamp stamp;
  private int running;
  private boolean isSpoilt;
  private boolean hasGarbage = true;
  private long lastEnd = System.nanoTime();

  private Resident(String planFile) {
    stamp = new ClassPathStamp(System.getProperty("java.class.path") + ":" + planFile);
  }

  /** Takes its folder, and the node's plan, from which its own options came. */
  public static void main(String[] arguments) throws Exception {
    new Resident(arguments[1]).serve(new File(arguments[0]));
  }

  private void serve(File folder) throws IOException {
    PerCall.install();
    LocalFiles.install();
    String owner = UserGroupInformation.getLoginUser().getUserName();
    Executors.newSingleThreadScheduledExecutor()
        .scheduleWithFixedDelay(this::tidy, TIDY_SECONDS, TIDY_SECONDS, TimeUnit.SECONDS);
    // Open for writing too, so that it never reaches its end.
    try (RandomAccessFile requests = new RandomAccessFile(new File(folder, "requests"), "rw")) {
      new Thread(new WarmUp(), "warm-up").start();
      while (true) {
        File name = new File(folder, requests.readLine());
        new Thread(() -> answer(name, owner), "main").start();
      }
    }
  }

  private void answer(File name, String owner) {
    try (Line line = new Line(name)) {
      Call call = new Call(line, line.readRequest(), owner);
      if (!admit(call)) {
        line.decline();
        return;
      }
      try {
        if (call.prepare()) {
          call.run();
        } else {
          line.decline();
        }
      } finally {
        Call.CURRENT.remove();
        leave(call);
      }
    } catch (IOException gone) {
      // The launcher ended before its call began.
    }
  }

  private synchronized boolean admit(Call call) {
    boolean admitted =
        call.identity.equals(identity)
            && !isSpoilt
            && running < MOST_CALLS
            && !UserGroupInformation.isSecurityEnabled()
            && !stamp.hasChanged();
    running += admitted ? 1 : 0;
    return admitted;
  }

  private synchronized void leave(Call call) {
    running--;
    isSpoilt |= call.hasSpoiltTheJvm();
    if (isSpoilt && running == 0) {
      Runtime.getRuntime().halt(0);
    }
    hasGarbage = true;
    lastEnd = System.nanoTime();
  }

  private synchronized void tidy() {
    if (running > 0) {
      return;
    }
    Runtime jvm = Runtime.getRuntime();
    boolean isBloated = false;
    if (hasGarbage && System.nanoTime() - lastEnd > TimeUnit.SECONDS.toNanos(TIDY_SECONDS)) {
      System.gc();
      hasGarbage = false;
      isBloated = jvm.totalMemory() - jvm.freeMemory() > MOST_IDLE_HEAP;
    }
    if (isBloated || stamp.hasChanged()) {
      jvm.halt(0);
    }
  }
}
