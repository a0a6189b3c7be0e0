package hlab.bridge;

import com.google.gson.Gson;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Splits that Python planned (submit/splits.py) and will read itself, as it does under --local. */
public final class PlannedInputFormat extends InputFormat<Object, Object> {
  public static final String PLAN = "hlab.input.plan";

  /** One split of the plan. Its first piece decides where the task should run. */
  private static final class Planned {
    String pieces;
    long length;
    String path;
    long offset;
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) throws IOException {
    Configuration conf = job.getConfiguration();
    List<InputSplit> splits = new ArrayList<>();
    for (Planned planned : new Gson().fromJson(conf.getRaw(PLAN), Planned[].class)) {
      Split split = new Split();
      split.pieces = new BytesWritable(Base64.getDecoder().decode(planned.pieces));
      split.length = planned.length;
      Path path = new Path(planned.path);
      for (BlockLocation block :
          path.getFileSystem(conf).getFileBlockLocations(path, planned.offset, 1)) {
        split.hosts = block.getHosts();
      }
      splits.add(split);
    }
    conf.unset(PLAN); // or every task would load the whole plan
    return splits;
  }

  @Override
  public RecordReader<Object, Object> createRecordReader(
      InputSplit split, TaskAttemptContext context) {
    return new RecordReader<Object, Object>() {
      @Override
      public void initialize(InputSplit ignored, TaskAttemptContext alsoIgnored) {}

      @Override
      public boolean nextKeyValue() {
        return false;
      }

      @Override
      public Object getCurrentKey() {
        return null;
      }

      @Override
      public Object getCurrentValue() {
        return null;
      }

      @Override
      public float getProgress() {
        return ((Split) split).progress;
      }

      @Override
      public void close() {}
    };
  }

  public static final class Split extends InputSplit implements Writable {
    BytesWritable pieces = new BytesWritable();
    float progress;
    private long length;
    private String[] hosts = {};

    @Override
    public long getLength() {
      return length;
    }

    @Override
    public String[] getLocations() {
      return hosts;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      pieces.write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      pieces.readFields(in);
    }
  }
}
