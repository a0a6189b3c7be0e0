package hlab.bridge;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Future;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Reads the next few of a task's small files while Python maps the one before. */
final class SmallFiles implements AutoCloseable {
  private static final int AHEAD = 8;

  private final Configuration conf;
  private final Queue<String> expected = new ArrayDeque<>();
  private final Map<String, Future<byte[]>> started = new HashMap<>();
  private final Background readers = new Background(2);

  SmallFiles(Configuration conf) {
    this.conf = conf;
  }

  void expect(String path) {
    expected.add(path);
  }

  /** The whole file, or null if it was not expected or has been taken. */
  byte[] take(String path) throws IOException, InterruptedException {
    while (started.size() < AHEAD && !expected.isEmpty()) {
      Path next = new Path(expected.peek());
      FileSystem fs = next.getFileSystem(conf);
      started.put(expected.remove(), readers.start(() -> {
        try (InputStream in = fs.open(next)) {
          return IOUtils.toByteArray(in);
        }
      }));
    }
    return started.containsKey(path) ? Background.await(started.remove(path)) : null;
  }

  @Override
  public void close() {
    readers.close();
  }
}
