package hlab.warm;

import hlab.fs.LocalFiles;
import hlab.master.Child;
import hlab.master.Master;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.Shell.CommandExecutor;
import org.apache.hadoop.yarn.api.ApplicationConstants;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.DefaultContainerExecutor;
import org.apache.hadoop.yarn.server.nodemanager.executor.ContainerReacquisitionContext;

/**
 * The NodeManager's plug-in: MapReduce jobs get the kit's application master, in a waiting JVM if
 * one fits.
 */
public final class Executor extends DefaultContainerExecutor {
  /**
   * In an application master's environment: "cold" refuses the waiting JVM, "stock" the kit's
   * application master too.
   */
  private static final String CHOICE = "HLAB_MASTER";
  private static final String ENABLED = "yarn.nodemanager.hlab.warm-master";

  private Spares spares;

  static {
    LocalFiles.install();
  }

  @Override
  public void init(Context context) throws IOException {
    super.init(context);
    if (getConf().getBoolean(ENABLED, true)) {
      spares = new Spares(getConf());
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
    List<String> changed = new ArrayList<>(command);
    // A job may bring a class path of its own, without the kit's jar.
    boolean hasKit = environment.getOrDefault("CLASSPATH", "").contains("/share/hadoop/lab/*");
    if (hasKit && !"stock".equals(environment.get(CHOICE))) {
      changed.replaceAll(
          words ->
              words
                  .replace(word(MRJobConfig.APPLICATION_MASTER_CLASS), word(Master.class.getName()))
                  .replace(word(Child.YARN_CHILD), word(Child.class.getName())));
    }
    super.writeLaunchEnv(out, environment, resources, changed, logs, user, fileName, inherited);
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

  private static String word(String text) {
    return " " + text + " ";
  }

  @Override
  protected CommandExecutor buildCommandExecutor(
      String wrapper,
      String container,
      String user,
      Path pidFile,
      Resource resource,
      File folder,
      Map<String, String> environment) {
    boolean isMaster = environment.containsKey(ApplicationConstants.APP_SUBMIT_TIME_ENV);
    CommandExecutor cold =
        super.buildCommandExecutor(wrapper, container, user, pidFile, resource, folder, environment);
    if (spares == null || !isMaster || environment.containsKey(CHOICE)) {
      return cold;
    }
    return new CommandExecutor() {
      private Integer status;

      @Override
      public void execute() throws IOException {
        Spare spare = spares.handOver(folder, environment, pidFile.toString());
        if (spare == null) {
          Launch.unlink(folder);
          cold.execute();
        } else if ((status = spare.awaitExit()) != 0) {
          throw new IOException("The application master exited with code " + status);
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
