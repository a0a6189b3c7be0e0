package hlab.bridge;

import com.google.gson.Gson;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.util.MRApps;

/** The Python child of one task attempt, held to the same memory limit in uber mode and out of it. */
public final class PythonProcess implements AutoCloseable {
  static final String UBERIZED = "mapreduce.task.uberized";

  // Uber tasks run one after another, so the next one's Python starts while this one works.
  private static Process spare;
  private static Map<String, String> spareEnvironment;

  final Process process;
  private final long limitMb;
  private volatile long pid;
  private volatile boolean overLimit;

  PythonProcess(Configuration conf, boolean map) throws IOException {
    limitMb = conf.getLong(map ? "hlab.map.python.mb" : "hlab.reduce.python.mb", Long.MAX_VALUE);
    process = take(conf, environment(conf, map, conf.getBoolean(UBERIZED, false)));
  }

  @SuppressWarnings("unchecked")
  private static Map<String, String> environment(Configuration conf, boolean map, boolean uber) {
    Map<String, String> env = new HashMap<>(System.getenv());
    env.put("TMPDIR", new File(System.getProperty("java.io.tmpdir")).getAbsolutePath());
    if (uber) { // Hadoop gives these to containers only
      MRApps.setEnvFromInputProperty(
          env, map ? MRJobConfig.MAP_ENV : MRJobConfig.REDUCE_ENV,
          conf.get("mapred.child.env"), conf);
    }
    // Those that are read as a process starts. In each list, text alternates with a variable's name.
    Map<String, List<String>> asked = new Gson().fromJson(conf.getRaw("hlab.python.env"), Map.class);
    env.put("PWD", new File("").getAbsolutePath());
    asked.forEach((name, parts) -> {
      StringBuilder value = new StringBuilder();
      for (int i = 0; i < parts.size(); i++) {
        value.append(i % 2 == 0 ? parts.get(i) : env.getOrDefault(parts.get(i), ""));
      }
      env.put(name, value.toString());
    });
    return env;
  }

  private static Process start(Configuration conf, Map<String, String> env) throws IOException {
    String python = conf.get("hlab.python.program", env.get("HLAB_PYTHON"));
    if (python == null) {
      throw new IOException("HLAB_PYTHON is not set on this node. Run `hlab up` again.");
    }
    ProcessBuilder builder = new ProcessBuilder(python, "-P", "-m", "hadoop_lab.task");
    builder.environment().putAll(env);
    try {
      return builder.directory(new File("").getAbsoluteFile()).start();
    } catch (IOException fault) {
      throw new PythonFailure(fault.getMessage());
    }
  }

  static synchronized void startSpare(Configuration conf, boolean map) throws IOException {
    if (spare == null) {
      spareEnvironment = environment(conf, map, true);
      spare = start(conf, spareEnvironment);
    }
  }

  public static synchronized void endSpare() throws InterruptedException {
    if (spare != null) {
      spare.destroyForcibly().waitFor();
      spare = null;
    }
  }

  private static synchronized Process take(Configuration conf, Map<String, String> env)
      throws IOException {
    Process ready = spare;
    spare = null;
    if (ready != null && env.equals(spareEnvironment)) {
      return ready;
    }
    if (ready != null) {
      ready.destroyForcibly();
    }
    return start(conf, env);
  }

  /** Ends Python if it outgrows its limit, or if the calling task is cancelled. */
  void watch(long pythonPid) {
    follow(pythonPid);
    Thread task = Thread.currentThread();
    Thread watcher = new Thread(() -> {
      try {
        while (!process.waitFor(50, TimeUnit.MILLISECONDS) && !task.isInterrupted()) {
          if (isOverLimit()) {
            // The signal raises MemoryError, so that Python can say what it was doing.
            new ProcessBuilder("bash", "-c", "kill -USR1 \"$0\"", Long.toString(pid)).start();
            process.waitFor(300, TimeUnit.MILLISECONDS);
            break;
          }
        }
      } catch (IOException | InterruptedException ignored) {
        // Python is ended below in any case.
      }
      if (process.isAlive()) {
        process.destroyForcibly();
      }
    }, "python watcher");
    watcher.setDaemon(true);
    watcher.start();
  }

  /** From now on the job's code runs in this process, which is Python or a fork of it. */
  void follow(long pythonPid) {
    pid = pythonPid;
  }

  /** Goes by the peak, so that the verdict does not depend on when we look. */
  boolean isOverLimit() {
    try {
      for (String line :
          Files.readAllLines(Paths.get("/proc/" + pid + "/status"), StandardCharsets.ISO_8859_1)) {
        if (line.startsWith("VmHWM:") && Long.parseLong(line.replaceAll("\\D", "")) >> 10 > limitMb) {
          overLimit = true;
        }
      }
    } catch (IOException gone) {
      // The last look stands.
    }
    return overLimit;
  }

  long limitMb() {
    return limitMb;
  }

  @Override
  public void close() throws IOException {
    try {
      process.getOutputStream().close();
      process.waitFor(10, TimeUnit.SECONDS);
    } catch (InterruptedException cancelled) {
      Thread.currentThread().interrupt();
    } finally {
      process.destroyForcibly();
    }
  }
}
