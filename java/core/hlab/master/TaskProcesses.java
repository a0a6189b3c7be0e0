package hlab.master;

import hlab.jvm.Private;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The processes that tasks start: those that join this JVM's process group after this object is
 * made. YARN finds a container's processes by their group too.
 */
public final class TaskProcesses {
  private final ProcessStat master = ProcessStat.of("self");
  private final Set<String> others = new HashSet<>(Arrays.asList(new File("/proc").list()));
  private final boolean sparesChildren;

  /**
   * The Python bridge ends the application master's own children itself, and starts the next one
   * early.
   */
  public TaskProcesses(boolean isPython) {
    sparesChildren = isPython;
  }

  /** What the application master and these processes have used so far. */
  long cpuMillis() {
    return ProcessStat.of("self").cpuMillis() + list().stream().mapToLong(ProcessStat::cpuMillis).sum();
  }

  public boolean haveEnded() {
    return list().isEmpty();
  }

  void killAll() throws Exception {
    Class<?> processes = Class.forName("java.lang.UNIXProcess");
    Set<Integer> killed = new HashSet<>();
    // Again while there are new ones, since a process may fork just before it is killed.
    for (int before = -1; killed.size() > before; ) {
      before = killed.size();
      for (ProcessStat process : list()) {
        if (!(sparesChildren && process.parent() == master.pid) && killed.add(process.pid)) {
          Private.call(processes, null, "destroyProcess", process.pid, true);
        }
      }
    }
  }

  private synchronized List<ProcessStat> list() {
    List<ProcessStat> found = new ArrayList<>();
    List<String> names = Arrays.asList(new File("/proc").list());
    others.retainAll(new HashSet<>(names)); // a pid may be used again
    for (String name : names) {
      ProcessStat process = others.contains(name) ? null : ProcessStat.of(name);
      if (process != null && process.group() == master.group()) {
        found.add(process);
      } else {
        others.add(name);
      }
    }
    return found;
  }
}
