package hlab.master;

import org.apache.hadoop.yarn.util.ResourceCalculatorProcessTree;

/**
 * The source of an uber task's CPU and memory counters: this JVM and the children that it has
 * waited for. Hadoop's own reads every process on the machine, several times a task.
 */
public final class OwnProcess extends ResourceCalculatorProcessTree {
  private ProcessStat stat;

  public OwnProcess(String pid) {
    super(pid);
    updateProcessTree();
  }

  @Override
  public void updateProcessTree() {
    stat = ProcessStat.of("self");
  }

  @Override
  public long getCumulativeCpuTime() {
    return stat.cpuMillis();
  }

  @Override
  public long getVirtualMemorySize(int olderThanAge) {
    return stat.virtualBytes();
  }

  @Override
  public long getRssMemorySize(int olderThanAge) {
    return stat.residentBytes();
  }

  @Override
  public String getProcessTreeDump() {
    return stat.toString();
  }

  @Override
  public boolean checkPidPgrpidForMatch() {
    return true;
  }
}
