import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** A job that writes down what its map tasks see around them, and fails or waits when told to. */
public class Probe extends Configured implements Tool {
  public static class Look extends Mapper<Object, Text, Text, Text> {
    private static int tasksSeen;

    @Override
    protected void setup(Context task) throws IOException, InterruptedException {
      if (task.getTaskAttemptID().getId() < task.getConfiguration().getInt("probe.failures", 0)) {
        throw new IOException("told to fail");
      }
      String container = System.getenv("CONTAINER_ID");
      String gate = task.getConfiguration().get("probe.gate");
      if (gate != null) {
        String pid = new File("/proc/self").getCanonicalFile().getName();
        Files.write(Paths.get(gate), (pid + " " + container).getBytes());
        while (new File(gate).exists()) {
          Thread.sleep(20);
        }
      }
      String megabytes = task.getConfiguration().get("probe.megabytes");
      if (megabytes != null) {
        String hold = "import time; held = b'x' * (" + megabytes + " << 20); time.sleep(100)";
        new ProcessBuilder("python", "-c", hold).start().waitFor();
      }
      System.out.println("printed by a task");
      Process child = Runtime.getRuntime().exec("printenv CONTAINER_ID");
      String inherited = new BufferedReader(new InputStreamReader(child.getInputStream())).readLine();
      String folder = System.getenv("PWD");
      note(task, "tasks seen", ++tasksSeen);
      note(task, "variable", System.getenv("PROBE"));
      note(task, "property", System.getProperty("probe"));
      note(task, "child inherits", container.equals(inherited));
      note(task, "io folder", new File("").getAbsolutePath().equals(folder));
      note(task, "nio folder", Paths.get("").toAbsolutePath().toString().equals(folder));
      note(task, "io tmp", File.createTempFile("probe", "").getParent().equals(folder + "/tmp"));
      note(task, "nio tmp", Files.createTempFile("probe", "").startsWith(folder));
      note(task, "folder is clean", new File("left-behind").createNewFile());
      note(task, "shipped", Files.readAllLines(Paths.get("shipped.txt")));
      note(task, "on class path", getClass().getResource("/shipped.txt") != null);
    }

    @Override
    protected void map(Object offset, Text line, Context task)
        throws IOException, InterruptedException {
      note(task, line.toString(), "read");
    }

    private static void note(Context task, String name, Object value)
        throws IOException, InterruptedException {
      task.write(new Text(name), new Text(String.valueOf(value)));
    }
  }

  @Override
  public int run(String[] paths) throws Exception {
    Job job = Job.getInstance(getConf(), "probe");
    job.setJarByClass(Probe.class);
    job.setMapperClass(Look.class);
    job.setOutputKeyClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(paths[0]));
    FileOutputFormat.setOutputPath(job, new Path(paths[1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new Probe(), arguments));
  }
}
