package hlab.master;

import java.util.concurrent.Callable;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.launcher.ContainerLauncherEvent;
import org.apache.hadoop.mapreduce.v2.app.launcher.ContainerLauncherImpl;
import org.apache.hadoop.mapreduce.v2.app.launcher.ContainerRemoteLaunchEvent;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;

/**
 * Hadoop's launcher, except for the attempts that were given the application master's own
 * container.
 */
final class Launcher extends ContainerLauncherImpl {
  private final AppContext context;
  private final boolean tasksShareJvms;
  private final Callable<UberLauncher> uberMaker;
  private UberLauncher uber;

  Launcher(AppContext context, boolean tasksShareJvms, Callable<UberLauncher> uberMaker) {
    super(context);
    this.context = context;
    this.tasksShareJvms = tasksShareJvms;
    this.uberMaker = uberMaker;
  }

  /** Whether the job runs in uber mode is known only now that it has been read. */
  @Override
  protected void serviceStart() throws Exception {
    if (context.getAllJobs().values().iterator().next().isUber()) {
      uber = uberMaker.call();
    }
    super.serviceStart();
  }

  @Override
  public void handle(ContainerLauncherEvent event) {
    if (event.getContainerID().equals(Allocator.ownContainer())) {
      uber.handle(event);
      return;
    }
    // A second attempt gets a new JVM, in case the shared one was to blame.
    boolean isFirst = event.getTaskAttemptID().getId() == 0;
    if (tasksShareJvms && isFirst && event instanceof ContainerRemoteLaunchEvent) {
      ContainerLaunchContext launch = ((ContainerRemoteLaunchEvent) event).getContainerLaunchContext();
      launch.getEnvironment().put(Child.SHARES, "true");
    }
    super.handle(event);
  }
}
