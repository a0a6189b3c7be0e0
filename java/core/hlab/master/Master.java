package hlab.master;

import hlab.fs.LocalFiles;
import hlab.jvm.Private;
import hlab.jvm.Reuse;
import hlab.release.BaseMaster;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.ipc.CallerContext;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.MRAppMaster;
import org.apache.hadoop.mapreduce.v2.app.TaskAttemptListener;
import org.apache.hadoop.mapreduce.v2.app.client.ClientService;
import org.apache.hadoop.mapreduce.v2.app.job.Job;
import org.apache.hadoop.mapreduce.v2.app.job.JobStateInternal;
import org.apache.hadoop.mapreduce.v2.app.job.impl.JobImpl;
import org.apache.hadoop.mapreduce.v2.app.launcher.ContainerLauncher;
import org.apache.hadoop.mapreduce.v2.app.rm.ContainerAllocator;
import org.apache.hadoop.mapreduce.v2.util.MRWebAppUtil;
import org.apache.hadoop.util.ExitUtil;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.hadoop.yarn.YarnUncaughtExceptionHandler;
import org.apache.hadoop.yarn.api.ApplicationConstants;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** MapReduce's own application master, without its fixed waits and with a sound uber mode. */
public final class Master extends BaseMaster {
  private static final Log LOG = LogFactory.getLog(Master.class);

  private final CountDownLatch ended = new CountDownLatch(1);
  private UberRules uber;
  private TaskProcesses processes;
  private Allocator allocator;

  private Master(ContainerId container) {
    super(
        container,
        System.getenv("NM_HOST"),
        Integer.parseInt(System.getenv("NM_PORT")),
        Integer.parseInt(System.getenv("NM_HTTP_PORT")),
        Long.parseLong(System.getenv(ApplicationConstants.APP_SUBMIT_TIME_ENV)));
  }

  public static void main(String[] ignored) {
    run();
    ExitUtil.terminate(0);
  }

  /** Returns only if the application master has ended in good order. */
  public static void run() {
    try {
      Private.set(MRAppMaster.class, null, "mainStarted", true); // or it would never exit
      Thread.setDefaultUncaughtExceptionHandler(new YarnUncaughtExceptionHandler());
      LocalFiles.install();
      Master master = new Master(ContainerId.fromString(System.getenv("CONTAINER_ID")));
      String caller = "mr_appmaster_" + master.getAttemptID();
      CallerContext.setCurrent(new CallerContext.Builder(caller).build());
      Runnable onSignal = master::stopOnSignal;
      ShutdownHookManager.get().addShutdownHook(onSignal, SHUTDOWN_HOOK_PRIORITY);
      JobConf conf = new JobConf(new YarnConfiguration());
      conf.addResource(new Path(MRJobConfig.JOB_CONF_FILE));
      conf.set(MRJobConfig.USER_NAME, System.getenv("USER"));
      MRWebAppUtil.initialize(conf);
      initAndStartAppMaster(master, conf, System.getenv("USER"));
      master.ended.await();
      if (!ShutdownHookManager.get().isShutdownInProgress()) {
        ShutdownHookManager.get().removeShutdownHook(onSignal);
      }
      master.uber.classes.close();
      // A job that has failed leaves this one running.
      Private.<ExecutorService>get(JobImpl.class, master.job(), "executor").shutdownNow();
    } catch (Throwable fault) {
      LOG.fatal("Error starting MRAppMaster", fault);
      ExitUtil.terminate(1, fault);
    }
  }

  @Override
  protected void serviceInit(Configuration conf) throws Exception {
    uber = new UberRules(conf);
    if (uber.obstacleToReuse != null) {
      Reuse.refuseFromTheStart(uber.obstacleToReuse);
    }
    processes = new TaskProcesses(uber.isPython()); // before the first Python is started
    super.serviceInit(conf);
  }

  @Override
  protected void startJobs() {
    if (job().isUber()) {
      uber.restoreAttempts(job());
      if (getAttemptID().getAttemptId() > 1) {
        // No shuffle may be serving the output of maps that ran inside that application master.
        getCompletedTaskFromPreviousRun().clear();
        allocator.stopSharing("an earlier application master ended early");
      }
    }
    super.startJobs();
  }

  @Override
  protected ClientService createClientService(AppContext context) {
    return new Clients(context);
  }

  @Override
  protected TaskAttemptListener createListener() {
    return new TaskListener(
        this,
        Private.get(MRAppMaster.class, this, "jobTokenSecretManager"),
        allocator,
        Private.get(MRAppMaster.class, this, "encryptedSpillKey"));
  }

  @Override
  protected ContainerLauncher createContainerLauncher(AppContext context) {
    return new Launcher(
        context,
        uber.obstacleToReuse == null,
        () -> new UberLauncher(uber, allocator, listener(), processes));
  }

  @Override
  protected ContainerAllocator createContainerAllocator(ClientService clients, AppContext context) {
    allocator = new Allocator(clients, this, () -> listener().listen());
    return allocator;
  }

  /** Hadoop tells only an allocator of its own. */
  @Override
  public void notifyIsLastAMRetry(boolean isLast) {
    if (allocator != null) {
      allocator.setShouldUnregister(isLast);
    }
    super.notifyIsLastAMRetry(isLast);
  }

  private void stopOnSignal() {
    if (allocator != null) {
      allocator.setSignalled(true);
    }
    notifyIsLastAMRetry(isLastAMRetry);
    stop();
  }

  /** Hadoop's own steps, but where it sleeps for 5 s this waits only while a client is asking. */
  @Override
  public void shutDownJob() {
    if (getConfig().get(MRJobConfig.MR_JOB_END_NOTIFICATION_URL) != null) {
      super.shutDownJob();
      return;
    }
    Reuse.announceEnd();
    try {
      isLastAMRetry |= ((JobImpl) job()).getInternalState() != JobStateInternal.REBOOT;
      notifyIsLastAMRetry(isLastAMRetry);
      stop();
      ((Clients) getClientService()).awaitQuiet();
      getClientService().stop();
    } catch (Throwable fault) {
      LOG.warn("Graceful stop failed", fault);
      ExitUtil.terminate(1, fault);
    }
    ended.countDown();
  }

  private TaskListener listener() {
    return (TaskListener) getTaskAttemptListener();
  }

  private Job job() {
    return getContext().getJob(getJobId());
  }
}
