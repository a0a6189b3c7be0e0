package hlab.hive;

import hlab.jvm.Private;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.logging.ConsoleHandler;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;

/** Runs one of Hive's main classes without the lines that hide a query's progress and its error. */
public final class Quiet extends PrintStream {
  // HiveServer2 sends beeline lines of its own log.
  private static final Pattern LOG_PREFIX = Pattern.compile("^[\\d-]+ [\\d:,]+ (INFO|WARN) [\\w.]+: ");
  private static final Pattern NOISE = Pattern.compile(
      "(WARNING: )?Hive-on-MR is deprecated|\n?Logging initialized using|Query ID = |Kill Command = |SLF4J: "
          + "|In order to (change|limit|set) |  set [\\w.]+=<number>|Number of reduce tasks "
          + "|(Compiling|Executing|Completed \\w+) command\\(|Semantic Analysis Completed"
          + "|Returning Hive schema|Concurrency mode is disabled|Starting task \\["
          + "|Stage-\\d+ is (selected|filtered out) by|[\\d :-]+\t(Dump the side-table|Uploaded 1 File)");
  // A function of the user's own keeps its frames.
  private static final Pattern LIBRARY_FRAMES =
      Pattern.compile("\n\t(at (org\\.apache|javax?|sun|com\\.sun|hlab)\\.|\\.\\.\\. \\d+ more).*");

  private static final Logger PARQUET = Logger.getLogger("org.apache.parquet");

  private boolean isAtLineStart = true;
  private boolean isDropping;

  private Quiet(PrintStream errors) {
    super(errors, true);
  }

  /** Takes the class, then its arguments. */
  public static void main(String[] words) throws Exception {
    if (Arrays.stream(words).noneMatch(word -> word.matches("--verbose.*|.*hive\\.root\\.logger=.*"))) {
      System.setErr(new Quiet(System.err));
    }
    // With no handler, Parquet would write its log among the query's rows.
    Handler errorsOnly = new ConsoleHandler();
    errorsOnly.setLevel(Level.SEVERE);
    PARQUET.addHandler(errorsOnly);
    PARQUET.setUseParentHandlers(false);
    Object arguments = Arrays.copyOfRange(words, 1, words.length);
    Private.invoke(Class.forName(words[0]).getMethod("main", String[].class), null, arguments);
  }

  /** Hive writes each message at once, and then the end of its line. */
  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    String text = new String(bytes, offset, length, StandardCharsets.ISO_8859_1);
    if (isAtLineStart) {
      text = LOG_PREFIX.matcher(text).replaceFirst("");
      isDropping = NOISE.matcher(text).lookingAt();
    }
    isAtLineStart = text.endsWith("\n");
    if (!isDropping) {
      byte[] kept = LIBRARY_FRAMES.matcher(text).replaceAll("").getBytes(StandardCharsets.ISO_8859_1);
      super.write(kept, 0, kept.length);
    }
  }
}
