package hlab.client;

import hlab.jvm.FirstJobsClasses;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.client.cli.ApplicationCLI;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Loads and compiles what the first commands will need. It only reads from the cluster. */
final class WarmUp implements Runnable {
  private static final int ROUNDS = 5;

  @Override
  public void run() {
    try {
      // Left open: closing Hadoop's last RPC proxy sleeps for 0.1 s, which each call would pay.
      FileSystem.newInstance(new Configuration());
      for (int round = 0; round < ROUNDS; round++) {
        ToolRunner.run(new FsShell(), new String[] {"-ls", "-d", "/", "file:///"});
      }
      Configuration impatient = new YarnConfiguration();
      impatient.setInt(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, 1000);
      Job.getInstance(impatient).getConfiguration().writeXml(System.out);
      ApplicationCLI applications = new ApplicationCLI();
      applications.getClient().stop();
      applications.setClient(YarnClient.createYarnClient());
      applications.getClient().init(impatient);
      applications.getClient().start();
      applications.setSysOutPrintStream(System.out);
      applications.setSysErrPrintStream(System.out);
      ToolRunner.run(applications, new String[] {"application", "-list"});
      applications.stop();
      FirstJobsClasses.load('C');
    } catch (Exception unreachable) {
      // A daemon is down; the command that needs it will say so.
    }
  }
}
