package hlab.master;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.util.SysInfoLinux;
import org.apache.hadoop.yarn.util.ResourceCalculatorProcessTree;

/**
 * The source of an uber task's CPU and memory counters: this JVM and the children that it has
 * waited for. Hadoop's own reads every process on the machine, several times a task.
 */
public final class OwnProcess extends ResourceCalculatorProcessTree {
  // Fields of /proc/PID/stat, counted from the one after the program's name.
  private static final int FIRST_TIME = 11;
  private static final int LAST_TIME = 14;
  private static final int VIRTUAL_BYTES = 20;
  private static final int RESIDENT_PAGES = 21;

  private String[] fields;

  public OwnProcess(String pid) {
    super(pid);
    updateProcessTree();
  }

  @Override
  public void updateProcessTree() {
    try {
      byte[] bytes = Files.readAllBytes(Paths.get("/proc/self/stat"));
      String stat = new String(bytes, StandardCharsets.ISO_8859_1);
      fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
    } catch (IOException fault) {
      throw new IllegalStateException(fault);
    }
  }

  @Override
  public long getCumulativeCpuTime() {
    long ticks = 0;
    for (int field = FIRST_TIME; field <= LAST_TIME; field++) {
      ticks += Long.parseLong(fields[field]);
    }
    return ticks * SysInfoLinux.JIFFY_LENGTH_IN_MILLIS;
  }

  @Override
  public long getVirtualMemorySize(int olderThanAge) {
    return Long.parseLong(fields[VIRTUAL_BYTES]);
  }

  @Override
  public long getRssMemorySize(int olderThanAge) {
    return Long.parseLong(fields[RESIDENT_PAGES]) * SysInfoLinux.PAGE_SIZE;
  }

  @Override
  public String getProcessTreeDump() {
    return String.join(" ", fields);
  }

  @Override
  public boolean checkPidPgrpidForMatch() {
    return true;
  }
}
