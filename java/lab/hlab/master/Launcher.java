package hlab.master;

import org.apache.hadoop.mapred.TaskUmbilicalProtocol;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.job.Job;
import org.apache.hadoop.mapreduce.v2.app.launcher.ContainerLauncher;
import org.apache.hadoop.mapreduce.v2.app.launcher.ContainerLauncherEvent;
import org.apache.hadoop.mapreduce.v2.app.launcher.ContainerLauncherImpl;
import org.apache.hadoop.service.AbstractService;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.service.ServiceOperations;

/** Chooses where tasks run, which is known only once the job has been read. */
final class Launcher extends AbstractService implements ContainerLauncher {
  private final AppContext context;
  private final TaskUmbilicalProtocol umbilical;
  private Service chosen;

  Launcher(AppContext context, TaskUmbilicalProtocol umbilical) {
    super(Launcher.class.getName());
    this.context = context;
    this.umbilical = umbilical;
  }

  @Override
  protected void serviceStart() {
    Job job = context.getAllJobs().values().iterator().next();
    chosen =
        job.isUber()
            ? new UberLauncher(context, job, umbilical)
            : new ContainerLauncherImpl(context);
    chosen.init(getConfig());
    chosen.start();
  }

  @Override
  public void handle(ContainerLauncherEvent event) {
    ((ContainerLauncher) chosen).handle(event);
  }

  @Override
  protected void serviceStop() {
    ServiceOperations.stop(chosen);
  }
}
