package hlab.master;

import hlab.jvm.Private;
import java.io.PrintStream;
import java.util.Map;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.hadoop.fs.FileSystem;

/** What the attempts that run in one JVM have in common, and each must find as new. */
final class Shared {
  private static final PrintStream OUT = System.out;
  private static final PrintStream ERR = System.err;

  private Shared() {}

  static void startAttempt() {
    // Hadoop counts the bytes of file systems in one table for the JVM. Those that are open keep
    // their old rows, so the attempt's counters hold its work alone.
    synchronized (FileSystem.class) {
      Private.<Map<?, ?>>get(FileSystem.class, null, "statisticsTable").clear();
    }
    System.setOut(new PrintStream(new CloseShieldOutputStream(OUT), true));
    System.setErr(new PrintStream(new CloseShieldOutputStream(ERR), true));
  }
}
