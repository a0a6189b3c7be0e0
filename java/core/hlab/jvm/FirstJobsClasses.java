package hlab.jvm;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.IOUtils;

/** Loads ahead of time what a JVM's first job would, by the list that scripts/lock writes. */
public final class FirstJobsClasses {
  // Their static initialisers are slow, and read nothing that a container supplies.
  private static final String INITIALISED = "org\\.apache\\.hadoop\\.(?!mapred\\.TaskLog).*";

  private FirstJobsClasses() {}

  /** Beside a JVM's own threads, where running initialisers could deadlock with theirs. */
  public static void load(char jvm) {
    load(jvm, false, () -> false);
  }

  /** Each line has the letters of the JVMs that need a class, and its name. */
  public static void load(char jvm, boolean initialises, BooleanSupplier mustStop) {
    try (InputStream list = ClassLoader.getSystemResourceAsStream("hlab/jvm/classes.txt")) {
      for (String line : IOUtils.readLines(list, StandardCharsets.UTF_8)) {
        String[] fields = line.split(" ");
        try {
          if (fields[0].indexOf(jvm) >= 0 && !mustStop.getAsBoolean()) {
            boolean isInitialised = initialises && fields[1].matches(INITIALISED);
            Class.forName(fields[1], isInitialised, ClassLoader.getSystemClassLoader());
          }
        } catch (ClassNotFoundException | LinkageError skipped) {
          // The job meets the same fault if it matters, and reports it.
        }
      }
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }
}
