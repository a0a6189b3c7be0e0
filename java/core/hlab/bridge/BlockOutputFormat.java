package hlab.bridge;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Writes blocks of lines that Python formatted. A key names its block's file, such as m-00003,
 * since each of a task's pieces has its own. With no block, a Python writer has the file.
 */
public final class BlockOutputFormat
    extends FileOutputFormat<BinaryComparable, BinaryComparable> {
  private static final int CLOSING_AT_ONCE = 4;

  @Override
  public RecordWriter<BinaryComparable, BinaryComparable> getRecordWriter(TaskAttemptContext task) {
    return new RecordWriter<BinaryComparable, BinaryComparable>() {
      private final Background closer = new Background(CLOSING_AT_ONCE);
      private final Queue<Future<?>> closing = new ArrayDeque<>();
      private final Text part = new Text();
      private OutputStream out;

      @Override
      public void write(BinaryComparable key, BinaryComparable block)
          throws IOException, InterruptedException {
        if (key.compareTo(part) != 0) {
          if (out != null) {
            OutputStream full = out;
            closing.add(closer.start(() -> {
              full.close();
              return null;
            }));
            awaitClosing(CLOSING_AT_ONCE);
          }
          part.set(key.getBytes(), 0, key.getLength());
          out = open(task, part.toString());
        }
        out.write(block.getBytes(), 0, block.getLength());
      }

      private void awaitClosing(int left) throws IOException, InterruptedException {
        while (closing.size() > left) {
          Background.await(closing.remove());
        }
      }

      @Override
      public void close(TaskAttemptContext ignored) throws IOException, InterruptedException {
        try (Background stopped = closer; OutputStream last = out) {
          awaitClosing(0);
        }
      }
    };
  }

  private OutputStream open(TaskAttemptContext task, String part) throws IOException {
    CompressionCodec codec = getCompressOutput(task)
        ? ReflectionUtils.newInstance(
            getOutputCompressorClass(task, GzipCodec.class), task.getConfiguration())
        : null;
    String name = getOutputName(task) + "-" + part + (codec == null ? "" : codec.getDefaultExtension());
    Path file = new Path(((FileOutputCommitter) getOutputCommitter(task)).getWorkPath(), name);
    OutputStream out = file.getFileSystem(task.getConfiguration()).create(file, false);
    return codec == null ? out : codec.createOutputStream(out);
  }
}
