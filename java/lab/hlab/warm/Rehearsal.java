package hlab.warm;

import hlab.fs.LocalFiles;
import hlab.master.UberRules;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.net.InetAddress;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Mac;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.security.token.JobTokenSecretManager;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/**
 * Does ahead of time the work that every application master repeats. It changes nothing on the
 * cluster.
 */
final class Rehearsal extends Thread {
  // Their static initialisers are slow, and read nothing that a container supplies.
  private static final String INITIALISED = "org\\.apache\\.hadoop\\.(?!mapred\\.TaskLog).*";

  private final ClassList classes;
  private volatile boolean isWanted;
  private JobConf conf;

  private interface Step {
    void run() throws Exception;
  }

  Rehearsal(ClassList classes) {
    super("rehearsal");
    this.classes = classes;
    setDaemon(true);
  }

  /** Ends it at the next step, for a job that has come early. */
  void finish() throws InterruptedException {
    isWanted = true;
    join();
  }

  @Override
  public void run() {
    List<Step> steps = Arrays.asList(this::configure, this::load, this::useLibraries, this::useHdfs);
    for (Step step : steps) {
      try {
        if (!isWanted) {
          step.run();
        }
      } catch (Exception skipped) {
        // The application master meets the same fault if it matters, and reports it.
      }
    }
  }

  private void configure() throws Exception {
    LocalFiles.install();
    conf = new JobConf(new YarnConfiguration());
    conf.writeXml(new ByteArrayOutputStream());
  }

  /** In a thread of low priority, since the job before is still running on the same cores. */
  private void load() throws InterruptedException {
    Thread loader = new Thread(this::loadGently, "class loader");
    loader.start();
    loader.join();
  }

  private void loadGently() {
    Priority.lowerThisThread();
    for (String name : classes.names) {
      try {
        if (!isWanted) {
          Class.forName(name, name.matches(INITIALISED), ClassLoader.getSystemClassLoader());
        }
      } catch (ClassNotFoundException | LinkageError skipped) {
        // It came from a job's jar, or from an earlier kit.
      }
    }
  }

  private void useLibraries() throws Exception {
    UserGroupInformation.getLoginUser();
    InetAddress.getLocalHost();
    new JobTokenSecretManager();
    Mac.getInstance("HmacSHA1");
    DefaultMetricsSystem.initialize("MRAppMaster");
    ResourceUtils.getResourceTypes();
    Counters counters = new Counters();
    counters.findCounter(TaskCounter.MAP_INPUT_RECORDS).increment(1);
    counters.findCounter(JobCounter.TOTAL_LAUNCHED_MAPS).increment(1);
    counters.write(new DataOutputStream(new ByteArrayOutputStream()));
    counters.toString();
    UberRules.rehearse();
  }

  private void useHdfs() throws Exception {
    JobConf impatient = new JobConf(conf);
    impatient.setInt("ipc.client.connect.max.retries", 0);
    UserGroupInformation.createRemoteUser(System.getProperty("user.name"))
        .doAs(
            (PrivilegedExceptionAction<Object>)
                // Left open: closing Hadoop's last RPC proxy sleeps for 0.1 s.
                () -> FileSystem.newInstance(impatient).getFileStatus(new Path("/")));
  }
}
