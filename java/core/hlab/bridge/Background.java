package hlab.bridge;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** A small file's time is all round trips, so several are read or written at once. */
public final class Background implements AutoCloseable {
  private final ExecutorService pool;

  public Background(int threads) {
    pool = Executors.newFixedThreadPool(threads);
  }

  public <T> Future<T> start(Callable<T> work) {
    return pool.submit(work);
  }

  public static <T> T await(Future<T> work) throws IOException, InterruptedException {
    try {
      return work.get();
    } catch (ExecutionException fault) {
      throw new IOException(fault.getCause().getMessage(), fault.getCause());
    }
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
