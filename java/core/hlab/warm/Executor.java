package hlab.warm;

import hlab.fs.LocalFiles;
import hlab.jvm.FirstJobsClasses;
import hlab.jvm.Warming;
import hlab.release.BaseExecutor;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.Daemon;
import org.apache.hadoop.util.Shell.CommandExecutor;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.apache.hadoop.yarn.server.nodemanager.executor.ContainerReacquisitionContext;
import org.apache.hadoop.yarn.server.nodemanager.executor.ContainerSignalContext;

/**
 * The NodeManager's plug-in: MapReduce containers run the kit's main classes, in a waiting JVM if
 * one fits.
 */
public final class Executor extends BaseExecutor {
  private static final String ENABLED = "yarn.nodemanager.hlab.warm-master";
  // A job's last task is often told to stop just as it ends, which would cost its JVM.
  private static final long SIGNAL_DELAY_MS = 150;

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Daemon::new);
  private final Map<ContainerId, Spare.Loan> loans = new ConcurrentHashMap<>();
  private Context context;
  private Spares spares;

  static {
    LocalFiles.install();
  }

  @Override
  public void init(Context context) throws IOException {
    super.init(context);
    this.context = context;
    if (getConf().getBoolean(ENABLED, true)) {
      spares = new Spares(getConf(), context);
      Warming.afterClusterStarts(() -> {
        spares.keepSomeWaiting();
        FirstJobsClasses.load('N');
      });
    }
  }

  @Override
  public void writeLaunchEnv(
      OutputStream out,
      Map<String, String> environment,
      Map<Path, List<String>> resources,
      List<String> command,
      Path logs,
      String user,
      String fileName,
      LinkedHashSet<String> inherited)
      throws IOException {
    Role role = Role.of(environment, command);
    if (role != null) {
      String words =
          String.join(" ", command).replace(" " + role.hadoopsClass + " ", " " + role.kitsClass + " ");
      command = Collections.singletonList(Launch.describable(words));
    }
    super.writeLaunchEnv(out, environment, resources, command, logs, user, fileName, inherited);
  }

  /** After a reboot, a recovered container's pid may be another program's, which YARN would kill. */
  @Override
  public int reacquireContainer(ContainerReacquisitionContext context)
      throws IOException, InterruptedException {
    ContainerId container = context.getContainerId();
    String pid = getProcessId(container);
    if (pid != null && OtherProcesses.has(pid)) {
      Files.delete(Paths.get(getPidFilePath(container).toString()));
    }
    return super.reacquireContainer(context);
  }

  /** YARN signals every container that has ended, but by then its JVM may serve another. */
  @Override
  public boolean signalContainer(ContainerSignalContext signal) throws IOException {
    Spare.Loan loan = loans.get(signal.getContainer().getContainerId());
    if (loan == null) {
      boolean hasMovedOn = spares != null && spares.has(signal.getPid());
      return !hasMovedOn && super.signalContainer(signal);
    }
    timer.schedule(
        () -> loan.keepForGood() && super.signalContainer(signal),
        SIGNAL_DELAY_MS,
        TimeUnit.MILLISECONDS);
    return true;
  }

  @Override
  protected CommandExecutor insteadOf(
      CommandExecutor cold,
      String name,
      Path pidFile,
      Resource resource,
      File folder,
      Map<String, String> environment) {
    ContainerId id = ContainerId.fromString(name);
    Container container = context.getContainers().get(id);
    Role role = Role.of(environment, container.getLaunchContext().getCommands());
    if (spares == null || role == null || !role.mayUseWaitingJvm(environment)) {
      return cold;
    }
    return new CommandExecutor() {
      private Integer status;

      @Override
      public void execute() throws IOException {
        Spare.Loan loan = spares.lend(role, folder, environment, resource);
        if (loan == null) {
          Launch.unlink(folder);
        }
        if (!isContainerActive(id)) { // it was stopped while it waited
          status = ExitCode.TERMINATED.getExitCode();
          if (loan != null) {
            loan.keepForGood();
          }
        } else if (loan == null) {
          cold.execute();
          return;
        } else {
          loans.put(id, loan);
          try {
            status = loan.run(pidFile.toString());
          } finally {
            loans.remove(id);
          }
        }
        if (status != 0) {
          throw new IOException("Its JVM exited with code " + status);
        }
      }

      @Override
      public int getExitCode() throws IOException {
        return status == null ? cold.getExitCode() : status;
      }

      @Override
      public String getOutput() throws IOException {
        return cold.getOutput();
      }

      @Override
      public void close() {
        cold.close();
      }
    };
  }
}
