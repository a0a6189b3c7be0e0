import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Counts words. As a Tool, it takes options such as -D mapreduce.job.reduces=3. */
public class WordCount extends Configured implements Tool {

  /** Gets each line with its byte offset, and writes each word with a 1. */
  public static class Split extends Mapper<LongWritable, Text, Text, LongWritable> {
    private static final LongWritable ONE = new LongWritable(1);

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      for (String word : line.toString().split("(?U)\\s+")) {
        if (!word.isEmpty()) {
          context.write(new Text(word), ONE);
        }
      }
    }
  }

  /** Adds up a word's counts. It writes the types that it reads, so it can be the combiner too. */
  public static class Add extends Reducer<Text, LongWritable, Text, LongWritable> {
    @Override
    protected void reduce(Text word, Iterable<LongWritable> counts, Context context)
        throws IOException, InterruptedException {
      long total = 0;
      for (LongWritable count : counts) {
        total += count.get();
      }
      context.write(word, new LongWritable(total));
    }
  }

  @Override
  public int run(String[] paths) throws Exception {
    if (paths.length != 2) {
      System.err.println("Usage: hadoop jar wordcount.jar WordCount [-D key=value]... INPUT OUTPUT");
      return 2;
    }
    Job job = Job.getInstance(getConf(), "java-wordcount");
    job.setJarByClass(WordCount.class); // the jar that travels to every task
    job.setMapperClass(Split.class);
    job.setCombinerClass(Add.class);
    job.setReducerClass(Add.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
    FileInputFormat.addInputPath(job, new Path(paths[0]));
    FileOutputFormat.setOutputPath(job, new Path(paths[1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new WordCount(), arguments));
  }
}
