package hlab.warm;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;

/**
 * Lets a warming JVM give way to the job that is running. A process cannot take back a nice value,
 * so this uses a thread that will end, and its session's share where Linux schedules by session.
 */
final class Priority {
  private static final String LOW = "10";
  private static final int TRIES = 100;

  private Priority() {}

  static void lowerThisThread() {
    try {
      String thread = new File("/proc/thread-self").getCanonicalFile().getName();
      new ProcessBuilder("renice", "-n", LOW, "-p", thread).start().waitFor();
    } catch (IOException | InterruptedException unchanged) {
      // It runs at the usual priority.
    }
  }

  /** Tells whether it could. */
  static boolean lowerSession() {
    return setSession(LOW);
  }

  static void restoreSession() throws InterruptedException {
    // Linux takes one such change in 0.1 s.
    for (int tried = 0; tried < TRIES && !setSession("0"); tried++) {
      Thread.sleep(20);
    }
  }

  private static boolean setSession(String nice) {
    try {
      byte[] text = nice.getBytes(StandardCharsets.US_ASCII);
      Files.write(Paths.get("/proc/self/autogroup"), text, StandardOpenOption.WRITE);
      return true;
    } catch (IOException | RuntimeException refused) { // the latter is how Java reports EAGAIN
      return false;
    }
  }
}
