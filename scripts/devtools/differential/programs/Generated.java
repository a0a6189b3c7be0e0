import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Runs {@link Logic} as a job in Hadoop's old or new API: Generated INPUT OUTPUT. */
public class Generated extends Configured implements Tool {
  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new Generated(), arguments));
  }

  @Override
  public int run(String[] paths) throws Exception {
    Logic logic = new Logic(getConf());
    JobConf conf = new JobConf(getConf(), Generated.class);
    conf.setMapOutputKeyClass(logic.key("").getClass());
    conf.setMapOutputValueClass(logic.form.type());
    if (logic.has("old-api")) {
      conf.setMapperClass(OldMapper.class);
      conf.setReducerClass(OldReducer.class);
      if (logic.has("combiner")) {
        conf.setCombinerClass(OldCombiner.class);
      }
      if (logic.has("partitioner")) {
        conf.setPartitionerClass(ByLength.class);
      }
      org.apache.hadoop.mapred.FileInputFormat.addInputPath(conf, new Path(paths[0]));
      org.apache.hadoop.mapred.FileOutputFormat.setOutputPath(conf, new Path(paths[1]));
      return JobClient.runJob(conf).isSuccessful() ? 0 : 1;
    }
    Job job = Job.getInstance(conf);
    job.setMapperClass(NewMapper.class);
    job.setReducerClass(NewReducer.class);
    if (logic.has("combiner")) {
      job.setCombinerClass(NewCombiner.class);
    }
    if (logic.has("partitioner")) {
      job.setPartitionerClass(ByLength.class);
    }
    FileInputFormat.addInputPath(job, new Path(paths[0]));
    FileOutputFormat.setOutputPath(job, new Path(paths[1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static class NewMapper extends Mapper<LongWritable, Text, Object, Object> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      Logic logic = new Logic(context.getConfiguration());
      logic.start(context::write, context::getCounter);
      FileSplit split = (FileSplit) context.getInputSplit();
      while (context.nextKeyValue()) {
        logic.map(context.getCurrentKey(), context.getCurrentValue());
      }
      logic.endMap(split.getPath(), split.getStart(), split.getLength());
    }
  }

  public static class NewReducer extends Reducer<Object, Writable, Object, Object> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      Logic logic = new Logic(context.getConfiguration());
      logic.start(context::write, context::getCounter);
      while (context.nextKey()) {
        logic.reduce(context.getCurrentKey(), context.getValues().iterator());
      }
      logic.endReduce();
    }
  }

  public static class NewCombiner extends Reducer<Object, Writable, Object, Object> {
    @Override
    protected void reduce(Object key, Iterable<Writable> values, Context context)
        throws IOException, InterruptedException {
      Logic logic = new Logic(context.getConfiguration());
      context.write(key, logic.value(logic.sum(values.iterator())));
    }
  }

  /** The old API gives a task its output only with its first record. */
  public static class OldTask {
    Configuration conf;
    Logic logic;
    boolean started;

    public void configure(JobConf job) {
      conf = job;
      logic = new Logic(job);
    }

    void start(OutputCollector<Object, Object> output, Reporter reporter) throws IOException {
      if (!started) {
        started = true;
        logic.start(output::collect, reporter::getCounter);
      }
    }

    public void close() throws IOException {}
  }

  public static class OldMapper extends OldTask
      implements org.apache.hadoop.mapred.Mapper<LongWritable, Text, Object, Object> {
    @Override
    public void map(
        LongWritable key, Text line, OutputCollector<Object, Object> output, Reporter reporter)
        throws IOException {
      start(output, reporter);
      logic.map(key, line);
    }

    @Override
    public void close() throws IOException {
      if (started) {
        logic.endMap(
            new Path(conf.get("mapreduce.map.input.file")),
            conf.getLong("mapreduce.map.input.start", -1),
            conf.getLong("mapreduce.map.input.length", -1));
      }
    }
  }

  public static class OldReducer extends OldTask
      implements org.apache.hadoop.mapred.Reducer<Object, Writable, Object, Object> {
    @Override
    public void reduce(
        Object key, Iterator<Writable> values, OutputCollector<Object, Object> output, Reporter r)
        throws IOException {
      start(output, r);
      logic.reduce(key, values);
    }

    @Override
    public void close() throws IOException {
      if (started) {
        logic.endReduce();
      }
    }
  }

  public static class OldCombiner extends OldTask
      implements org.apache.hadoop.mapred.Reducer<Object, Writable, Object, Object> {
    @Override
    public void reduce(
        Object key, Iterator<Writable> values, OutputCollector<Object, Object> output, Reporter r)
        throws IOException {
      output.collect(key, logic.value(logic.sum(values)));
    }
  }

  public static class ByLength extends Partitioner<Object, Object>
      implements org.apache.hadoop.mapred.Partitioner<Object, Object> {
    @Override
    public void configure(JobConf job) {}

    @Override
    public int getPartition(Object key, Object value, int reducers) {
      return key.toString().length() % reducers;
    }
  }
}
