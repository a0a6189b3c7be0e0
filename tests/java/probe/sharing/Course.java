package org.apache.hadoop.course;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.File;
import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.GenericWritable;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.join.TupleWritable;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** What a course's jobs are made of, in one of Hadoop's packages. All of it suits uber mode. */
public class Course extends Configured implements Tool {
  static int tasksSeen;
  static int jobsSetUp;
  static byte[][] table;

  enum Seen { LINES }

  public static class Word implements WritableComparable<Word> {
    String text = "";

    static {
      WritableComparator.define(Word.class, new Backwards());
    }

    public void write(DataOutput out) throws IOException {
      out.writeUTF(text);
    }

    public void readFields(DataInput in) throws IOException {
      text = in.readUTF();
    }

    public int compareTo(Word other) {
      return text.compareTo(other.text);
    }
  }

  public static class Backwards extends WritableComparator {
    Backwards() {
      super(Word.class, true);
    }

    @Override
    public int compare(WritableComparable one, WritableComparable other) {
      return ((Word) other).compareTo((Word) one);
    }
  }

  public static class ByLength extends Partitioner<Word, Writable> {
    public int getPartition(Word key, Writable value, int parts) {
      return key.text.length() % parts;
    }
  }

  public static class Either extends GenericWritable {
    @Override
    protected Class[] getTypes() {
      return new Class[] {Word.class, TupleWritable.class, MapWritable.class};
    }
  }

  /** The master runs this too. */
  public static class Output extends TextOutputFormat<Text, Text> {
    @Override
    public OutputCommitter getOutputCommitter(TaskAttemptContext task) throws IOException {
      return new FileOutputCommitter(getOutputPath(task), task) {
        @Override
        public void setupJob(JobContext job) throws IOException {
          jobsSetUp++;
          job.getConfiguration().set("set.by.committer", "yes");
          super.setupJob(job);
        }
      };
    }
  }

  static String look(TaskAttemptContext task) throws IOException {
    // Three of these do not fit in one heap.
    table = new byte[(int) (Runtime.getRuntime().maxMemory() * 0.4) >> 20][1 << 20];
    System.out.println("printed by " + task.getTaskAttemptID().getTaskType());
    System.out.close();
    return String.format(
        "tasks=%d setups=%d committer=%s attempts=%s tmp=%b",
        ++tasksSeen,
        jobsSetUp,
        task.getConfiguration().get("set.by.committer"),
        task.getConfiguration().get("mapreduce.map.maxattempts"),
        new File(System.getProperty("java.io.tmpdir"), "mark").createNewFile());
  }

  public static class Wrap extends Mapper<Object, Text, Word, Either> {
    @Override
    protected void map(Object offset, Text line, Context task) throws IOException, InterruptedException {
      task.getCounter(Seen.LINES).increment(1);
      Word word = new Word();
      word.text = line + " " + look(task);
      MapWritable map = new MapWritable();
      map.put(new Text("word"), WritableUtils.clone(word, task.getConfiguration()));
      for (Writable inner : new Writable[] {word, map, new TupleWritable(new Writable[] {word})}) {
        Either value = new Either();
        value.set(inner);
        task.write(word, value);
      }
    }
  }

  public static class Unwrap extends Reducer<Word, Either, Text, Text> {
    private String seen;

    @Override
    protected void setup(Context task) throws IOException {
      seen = look(task);
    }

    @Override
    protected void reduce(Word key, Iterable<Either> values, Context task)
        throws IOException, InterruptedException {
      int own = 0;
      for (Either value : values) {
        Writable inner = value.get();
        if (inner instanceof TupleWritable) {
          inner = ((TupleWritable) inner).get(0);
        } else if (inner instanceof MapWritable) {
          inner = ((MapWritable) inner).get(new Text("word"));
        }
        own += inner instanceof Word ? 1 : 0;
      }
      task.write(new Text(key.text), new Text(seen + " own=" + own));
    }
  }

  @Override
  public int run(String[] paths) throws Exception {
    if (paths.length != 2) {
      System.exit(2);
    }
    Job job = Job.getInstance(getConf(), "course");
    job.setJarByClass(Course.class);
    job.setMapperClass(Wrap.class);
    job.setReducerClass(Unwrap.class);
    job.setPartitionerClass(ByLength.class);
    job.setNumReduceTasks(2);
    job.setMapOutputKeyClass(Word.class);
    job.setMapOutputValueClass(Either.class);
    job.setOutputFormatClass(Output.class);
    FileInputFormat.addInputPath(job, new Path(paths[0]));
    Output.setOutputPath(job, new Path(paths[1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new Course(), arguments));
  }
}
