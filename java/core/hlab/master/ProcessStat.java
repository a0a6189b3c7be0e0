package hlab.master;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.util.SysInfoLinux;

/** One reading of /proc/PID/stat. */
public final class ProcessStat {
  // Counted from the field after the program's name.
  private static final int STATE = 0;
  private static final int PARENT = 1;
  private static final int GROUP = 2;
  private static final int FIRST_TIME = 11;
  private static final int LAST_TIME = 14;
  private static final int VIRTUAL_BYTES = 20;
  private static final int RESIDENT_PAGES = 21;

  final int pid;
  private final String[] fields;

  private ProcessStat(String line) {
    pid = Integer.parseInt(line.substring(0, line.indexOf(' ')));
    fields = line.substring(line.lastIndexOf(')') + 2).split(" ");
  }

  /** Null if the process has ended. */
  public static ProcessStat of(String pid) {
    try {
      byte[] line = Files.readAllBytes(Paths.get("/proc", pid, "stat"));
      ProcessStat stat = new ProcessStat(new String(line, StandardCharsets.ISO_8859_1));
      return stat.fields[STATE].equals("Z") ? null : stat;
    } catch (IOException ended) {
      return null;
    }
  }

  long parent() {
    return number(PARENT);
  }

  long group() {
    return number(GROUP);
  }

  /** With that of the children that it has waited for. */
  long cpuMillis() {
    long ticks = 0;
    for (int field = FIRST_TIME; field <= LAST_TIME; field++) {
      ticks += number(field);
    }
    return ticks * SysInfoLinux.JIFFY_LENGTH_IN_MILLIS;
  }

  long virtualBytes() {
    return number(VIRTUAL_BYTES);
  }

  public long residentBytes() {
    return number(RESIDENT_PAGES) * SysInfoLinux.PAGE_SIZE;
  }

  private long number(int field) {
    return Long.parseLong(fields[field]);
  }

  @Override
  public String toString() {
    return String.join(" ", fields);
  }
}
