package hlab.bridge;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/** Gives Python the bytes of its pieces, or the records of a Java InputFormat. */
public final class PythonMapper extends Mapper<Object, Object, Writable, Writable> {
  @Override
  public void run(Context context) throws IOException, InterruptedException {
    MapTask task = new MapTask(context);
    try {
      task.run();
    } finally {
      IOUtils.closeStream(task.stream);
      task.smallFiles.close();
    }
  }

  private static final class MapTask extends PythonTask {
    private final Mapper<Object, Object, Writable, Writable>.Context context;
    private final InputSplit split;
    private final DataOutputBuffer serialized = new DataOutputBuffer();
    private final SmallFiles smallFiles = new SmallFiles(conf);
    private byte[] bytes = new byte[0];
    private String path;
    private FSDataInputStream stream;
    private boolean ended;

    MapTask(Mapper<Object, Object, Writable, Writable>.Context context) throws IOException {
      super(context, true);
      this.context = context;
      split = context.getInputSplit();
      if (split instanceof FileSplit) {
        Path file = ((FileSplit) split).getPath();
        place = file.toString();
        conf.set("mapreduce.map.input.file", place);
        conf.setLong("hlab.input.file.bytes", file.getFileSystem(conf).getFileStatus(file).getLen());
        CompressionCodec codec = new CompressionCodecFactory(conf).getCodec(file);
        conf.set("hlab.input.file.ending", codec == null ? "" : codec.getDefaultExtension());
      }
    }

    @Override
    void describeInput(Frame frame) throws IOException {
      if (split instanceof PlannedInputFormat.Split) {
        frame.add(((PlannedInputFormat.Split) split).pieces).add("");
      } else {
        add(split, frame.add(""));
      }
    }

    @Override
    void readAhead(Frame paths) {
      while (paths.hasNext()) {
        smallFiles.expect(paths.nextString());
      }
    }

    @Override
    void read(String wanted, long offset, int size, Frame frame)
        throws IOException, InterruptedException {
      byte[] whole = offset == 0 ? smallFiles.take(wanted) : null;
      if (whole != null) {
        add(whole, Math.min(size, whole.length), frame);
        return;
      }
      if (stream == null || !wanted.equals(path)) {
        IOUtils.closeStream(stream);
        path = wanted;
        stream = new Path(path).getFileSystem(conf).open(new Path(path));
      }
      if (bytes.length < size) {
        bytes = new byte[size];
      }
      stream.seek(offset);
      add(bytes, org.apache.commons.io.IOUtils.read(stream, bytes, 0, size), frame);
    }

    private void add(byte[] read, int length, Frame frame) {
      context.getCounter(FileInputFormatCounter.BYTES_READ).increment(length);
      frame.add(read, length);
    }

    @Override
    void fill(Frame frame) throws IOException, InterruptedException {
      boolean first = true;
      while (!ended && frame.size() < BATCH_BYTES && !(ended = !context.nextKeyValue())) {
        if (first) {
          frame.add(className(context.getCurrentKey())).add(className(context.getCurrentValue()));
          first = false;
        }
        add(context.getCurrentKey(), frame);
        add(context.getCurrentValue(), frame);
      }
    }

    private static String className(Object record) {
      return (record == null ? NullWritable.class : record.getClass()).getName();
    }

    private void add(Object record, Frame frame) throws IOException {
      if (record instanceof BinaryComparable) {
        frame.add((BinaryComparable) record);
        return;
      }
      serialized.reset();
      if (record != null) {
        ((Writable) record).write(serialized);
      }
      frame.add(serialized.getData(), serialized.getLength());
    }

    @Override
    void setProgress(float progress) throws IOException, InterruptedException {
      if (split instanceof PlannedInputFormat.Split) {
        ((PlannedInputFormat.Split) split).progress = progress;
        context.nextKeyValue(); // Hadoop asks a reader for its progress only here
      }
    }
  }
}
