package hlab.bridge;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.ReflectionUtils;

/** Writes blocks of lines that Python formatted. With no block, a Python writer has the file. */
public final class BlockOutputFormat extends FileOutputFormat<Object, BinaryComparable> {
  @Override
  public RecordWriter<Object, BinaryComparable> getRecordWriter(TaskAttemptContext task) {
    return new RecordWriter<Object, BinaryComparable>() {
      private OutputStream out;

      @Override
      public void write(Object ignored, BinaryComparable block) throws IOException {
        if (out == null) {
          out = open(task);
        }
        out.write(block.getBytes(), 0, block.getLength());
      }

      @Override
      public void close(TaskAttemptContext ignored) throws IOException {
        if (out != null) {
          out.close();
        }
      }
    };
  }

  private OutputStream open(TaskAttemptContext task) throws IOException {
    CompressionCodec codec = getCompressOutput(task)
        ? ReflectionUtils.newInstance(
            getOutputCompressorClass(task, GzipCodec.class), task.getConfiguration())
        : null;
    Path file = getDefaultWorkFile(task, codec == null ? "" : codec.getDefaultExtension());
    OutputStream out = file.getFileSystem(task.getConfiguration()).create(file, false);
    return codec == null ? out : codec.createOutputStream(out);
  }
}
