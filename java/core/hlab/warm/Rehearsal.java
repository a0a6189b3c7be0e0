package hlab.warm;

import hlab.fs.LocalFiles;
import hlab.jvm.FirstJobsClasses;
import hlab.jvm.Private;
import hlab.master.UberRules;
import hlab.release.Calls;
import java.io.File;
import java.nio.file.Files;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Does ahead of time the work that every container repeats. It changes nothing on the cluster. */
final class Rehearsal {
  private final Role role;
  private final BooleanSupplier isWanted;

  private interface Step {
    void run() throws Exception;
  }

  Rehearsal(Role role, BooleanSupplier isWanted) {
    this.role = role;
    this.isWanted = isWanted;
  }

  /** It ends at the next step if a container has come early. */
  void run() throws Exception {
    LocalFiles.install();
    // Held for good, since giving back Hadoop's last hold on its RPC client sleeps for 0.1 s.
    Private.call(Calls.RPC_ENGINE, null, "getClient", new JobConf(new YarnConfiguration()));
    for (Step step : Arrays.<Step>asList(this::load, this::useHdfs, UberRules::rehearse, this::runJob)) {
      try {
        if (!isWanted.getAsBoolean()) {
          step.run();
        }
      } catch (Exception skipped) {
        // The container meets the same fault if it matters, and reports it.
      }
    }
  }

  private void load() {
    FirstJobsClasses.load(role.name().charAt(0), true, isWanted);
    DefaultMetricsSystem.initialize("Rehearsal");
  }

  private void useHdfs() throws Exception {
    JobConf impatient = new JobConf();
    impatient.setInt("ipc.client.connect.max.retries", 0);
    UserGroupInformation.createRemoteUser(System.getProperty("user.name"))
        .doAs((PrivilegedExceptionAction<Object>) () -> FileSystem.get(impatient).exists(new Path("/")));
  }

  /** A word count, in this JVM's own folder. */
  private void runJob() throws Exception {
    File folder = Files.createDirectory(new File("../rehearsal").getCanonicalFile().toPath()).toFile();
    try {
      JobConf conf = new JobConf();
      conf.set(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME);
      conf.set(FileSystem.FS_DEFAULT_NAME_KEY, "file:///");
      conf.set(MRConfig.LOCAL_DIR, folder + "/local");
      conf.set("mapreduce.jobtracker.staging.root.dir", folder + "/staging");
      conf.setInt("mapreduce.task.io.sort.mb", 8);
      Job job = Job.getInstance(conf);
      job.setMapperClass(TokenCounterMapper.class);
      job.setCombinerClass(IntSumReducer.class);
      job.setReducerClass(IntSumReducer.class);
      job.setOutputKeyClass(Text.class);
      job.setOutputValueClass(IntWritable.class);
      File input = new File(folder, "in");
      // Enough, in a task's JVM, for the optimising compiler to start on the sort.
      IntStream words = new Random(1).ints(role == Role.TASK ? 100_000 : 5_000, 0, 5_000);
      Files.write(input.toPath(), words.mapToObj(Integer::toString).collect(Collectors.toList()));
      FileInputFormat.addInputPath(job, new Path(input.toURI()));
      FileOutputFormat.setOutputPath(job, new Path(new File(folder, "out").toURI()));
      job.waitForCompletion(true);
    } finally {
      FileUtil.fullyDelete(folder);
    }
  }
}
