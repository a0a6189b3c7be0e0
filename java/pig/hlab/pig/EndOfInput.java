package hlab.pig;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.pig.Main;
import org.apache.pig.tools.grunt.Grunt;

/**
 * Runs Pig, and types "quit" when Grunt's input ends. Grunt takes the end for an error and reads
 * again, for ever, logging each time until the disk is full.
 */
public final class EndOfInput extends InputStream {
  private static final int CTRL_D = 4;

  private final Thread pig = Thread.currentThread();
  private final InputStream typed = System.in;
  private InputStream quit;
  private int last = '\n';

  public static void main(String[] arguments) {
    System.setIn(new EndOfInput());
    Main.main(arguments);
  }

  @Override
  public int read() throws IOException {
    if (quit == null) {
      int next = typed.read();
      boolean hasEnded = next < 0 || next == CTRL_D && (last == '\n' || last == '\r');
      if (!hasEnded || !isInGrunt()) {
        return last = next;
      }
      quit = new ByteArrayInputStream("\nquit\n".getBytes(StandardCharsets.US_ASCII));
    }
    if (quit.available() == 0) {
      System.err.println("\nThe input ended inside a statement. End each with a semicolon");
      System.exit(1);
    }
    return quit.read();
  }

  /** One byte, since waiting for more would hold up a line that has been typed. */
  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    return super.read(bytes, offset, Math.min(length, 1));
  }

  private boolean isInGrunt() {
    return Arrays.stream(pig.getStackTrace())
        .anyMatch(frame -> frame.getClassName().equals(Grunt.class.getName()));
  }
}
