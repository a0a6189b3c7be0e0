package hlab.master;

import hlab.jvm.Engine;
import hlab.jvm.Private;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.hadoop.fs.FileSystem;

/** What the attempts that run in one JVM have in common, and each must find as new. */
final class Shared {
  private static final PrintStream OUT = System.out;
  private static final PrintStream ERR = System.err;
  private static final int MOST_ERROR_BYTES = 2_000;
  private static volatile long errorsStart;

  private Shared() {}

  static void startAttempt() {
    // Hadoop counts the bytes of file systems in one table for the JVM. Those that are open keep
    // their old rows, so the attempt's counters hold its work alone.
    synchronized (FileSystem.class) {
      Private.<Map<?, ?>>get(FileSystem.class, null, "statisticsTable").clear();
    }
    Engine engine = Engine.find();
    if (engine != null) {
      engine.forgetTasks();
    }
    System.setOut(new PrintStream(new CloseShieldOutputStream(OUT), true));
    errorsStart = errorsFile().length();
    System.setErr(new PrintStream(new CloseShieldOutputStream(ERR), true));
  }

  /** The end of what the attempt has written to its standard error. */
  static String lastErrors() throws IOException {
    try (RandomAccessFile errors = new RandomAccessFile(errorsFile(), "r")) {
      errors.seek(Math.max(errorsStart, errors.length() - MOST_ERROR_BYTES));
      return IOUtils.toString(Channels.newInputStream(errors.getChannel()), StandardCharsets.UTF_8);
    }
  }

  private static File errorsFile() {
    return new File(System.getProperty("yarn.app.container.log.dir"), "stderr");
  }
}
