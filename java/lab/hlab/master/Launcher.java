package hlab.master;

import java.util.concurrent.Callable;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.launcher.ContainerLauncherEvent;
import org.apache.hadoop.mapreduce.v2.app.launcher.ContainerLauncherImpl;

/**
 * Hadoop's launcher, except for the attempts that were given the application master's own
 * container.
 */
final class Launcher extends ContainerLauncherImpl {
  private final AppContext context;
  private final Callable<UberLauncher> uberMaker;
  private UberLauncher uber;

  Launcher(AppContext context, Callable<UberLauncher> uberMaker) {
    super(context);
    this.context = context;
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
    if (event.getContainerID().equals(Allocator.OWN_CONTAINER)) {
      uber.handle(event);
    } else {
      super.handle(event);
    }
  }
}
