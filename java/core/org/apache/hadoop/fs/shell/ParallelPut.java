package org.apache.hadoop.fs.shell;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * -put, with several small files under way at once: their time is all round trips and disk syncs.
 * Hadoop's own code copies each, and errors come in the same order. Its base class is visible only
 * in this package.
 */
public class ParallelPut extends CopyCommands.Put {
  // Hadoop looks for these in the command's own class.
  public static final String NAME = CopyCommands.Put.NAME;
  public static final String USAGE = CopyCommands.Put.USAGE;
  public static final String DESCRIPTION = CopyCommands.Put.DESCRIPTION;

  private static final int AT_ONCE = 8;
  private static final long SMALL_BYTES = 4 << 20;

  private final ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE);
  private final Map<String, Future<?>> underWay = new LinkedHashMap<>();
  private boolean preserves;
  private boolean hasHadoopsThreads;

  public static final class FromLocal extends ParallelPut {
    public static final String NAME = CopyCommands.CopyFromLocal.NAME;
    public static final String USAGE = CopyCommands.CopyFromLocal.USAGE;
    public static final String DESCRIPTION = CopyCommands.CopyFromLocal.DESCRIPTION;
  }

  /** With -t, Hadoop 3 copies in threads of its own, and drops a file that reaches them late. */
  @Override
  protected void processOptions(LinkedList<String> words) throws IOException {
    hasHadoopsThreads = words.contains("-t");
    super.processOptions(words);
  }

  @Override
  protected void setPreserve(boolean preserve) {
    super.setPreserve(preserve);
    preserves = preserve;
  }

  @Override
  protected void processArguments(LinkedList<PathData> sources) throws IOException {
    try {
      super.processArguments(sources);
      awaitAllBut(0);
    } finally {
      pool.shutdownNow();
    }
  }

  @Override
  protected void processPaths(PathData folder, PathData... items) throws IOException {
    super.processPaths(folder, items);
    if (preserves && folder != null) {
      awaitAllBut(0); // the folder's time is set next
    }
  }

  /** Two sources may have one name, and the second must find the first. */
  @Override
  protected PathData getTargetPath(PathData source) throws IOException {
    PathData target = super.getTargetPath(source);
    if (underWay.containsKey(finalName(target))) {
      awaitAllBut(0);
      return super.getTargetPath(source);
    }
    return target;
  }

  @Override
  protected void copyFileToTarget(PathData source, PathData target) throws IOException {
    boolean isIndependent = !source.fs.getUri().equals(target.fs.getUri());
    if (hasHadoopsThreads || !isIndependent || source.stat.getLen() > SMALL_BYTES) {
      awaitAllBut(0);
      super.copyFileToTarget(source, target);
      return;
    }
    awaitAllBut(2 * AT_ONCE);
    underWay.put(finalName(target), pool.submit(() -> {
      super.copyFileToTarget(source, target);
      return null;
    }));
  }

  @Override
  public void displayError(Exception fault) {
    try {
      awaitAllBut(0);
    } catch (InterruptedIOException cancelled) {
      // The fault is still worth showing.
    }
    super.displayError(fault);
  }

  private static String finalName(PathData target) {
    return target.path.toString().replace("._COPYING_", "");
  }

  private void awaitAllBut(int most) throws InterruptedIOException {
    for (Iterator<Future<?>> oldest = underWay.values().iterator(); underWay.size() > most; ) {
      Future<?> copy = oldest.next();
      oldest.remove();
      try {
        copy.get();
      } catch (ExecutionException failed) {
        Throwables.propagateIfPossible(failed.getCause());
        super.displayError((IOException) failed.getCause());
      } catch (InterruptedException cancelled) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("The command was interrupted");
      }
    }
  }
}
