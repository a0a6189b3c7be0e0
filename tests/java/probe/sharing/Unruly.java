import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Locale;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** Mappers that cannot share a JVM, or not for long. Each writes one answer for each line. */
public class Unruly {
  public abstract static class Answer extends Mapper<Object, Text, Text, Text> {
    abstract Object answer(String line, boolean isFirstTry, Context task) throws Exception;

    @Override
    protected void map(Object offset, Text line, Context task) throws IOException {
      try {
        boolean isFirstTry = task.getTaskAttemptID().getId() == 0;
        task.write(line, new Text(String.valueOf(answer(line.toString(), isFirstTry, task))));
      } catch (Exception fault) {
        throw new IOException(fault);
      }
    }
  }

  public static class Defaults implements Callable<Boolean> {
    /** Tells whether it was the first to set them. */
    public Boolean call() {
      boolean isFirst =
          System.getProperty("mark") == null
              && !Locale.getDefault().equals(Locale.KOREA)
              && !TimeZone.getDefault().getID().equals("Asia/Seoul");
      System.setProperty("mark", "set");
      Locale.setDefault(Locale.KOREA);
      TimeZone.setDefault(TimeZone.getTimeZone("Asia/Seoul"));
      return isFirst;
    }
  }

  public static class SetsDefaults extends Answer {
    Object answer(String line, boolean isFirstTry, Context task) {
      return new Defaults().call();
    }
  }

  public static class LoadsByName extends Answer {
    Object answer(String line, boolean isFirstTry, Context task) throws Exception {
      if (task.getTaskAttemptID().getTaskID().getId() == 0) {
        return true;
      }
      return ((Hidden) Class.forName("Unruly$Late").newInstance()).call();
    }
  }

  public interface Hidden {
    boolean call();
  }

  public static class Late implements Hidden {
    public boolean call() {
      return new Defaults().call();
    }
  }

  public static class Halts extends Answer {
    Object answer(String line, boolean isFirstTry, Context task) {
      if (isFirstTry && line.equals("a")) {
        Runtime.getRuntime().halt(3);
      }
      return true;
    }
  }

  /** Ends only once two tasks are running side by side. */
  public static class Computes extends Answer {
    Object answer(String line, boolean isFirstTry, Context task) throws IOException {
      String folder = task.getConfiguration().get("meeting");
      Files.write(Paths.get(folder, line), new byte[0]);
      while (Paths.get(folder).toFile().list().length < 2) {}
      return true;
    }
  }

  public static class Hangs extends Answer {
    Object answer(String line, boolean isFirstTry, Context task) {
      while (isFirstTry && task.getConfiguration().getBoolean("mapreduce.task.uberized", false)) {}
      return true;
    }
  }

  public static class FillsTheHeap extends Answer {
    Object answer(String line, boolean isFirstTry, Context task) {
      boolean isShared = task.getConfiguration().getBoolean("mapreduce.task.uberized", false);
      return new long[isShared ? 1 << 30 : 1].length == 1;
    }
  }

  public static void main(String[] arguments) throws Exception {
    Configuration conf = new Configuration();
    String[] words = new GenericOptionsParser(conf, arguments).getRemainingArgs();
    Job job = Job.getInstance(conf, "unruly");
    job.setJarByClass(Unruly.class);
    job.setMapperClass(Class.forName("Unruly$" + words[0]).asSubclass(Mapper.class));
    job.setOutputKeyClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(words[1]));
    FileOutputFormat.setOutputPath(job, new Path(words[2]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
