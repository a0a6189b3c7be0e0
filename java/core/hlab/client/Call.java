package hlab.client;

import hlab.fs.RawLocalFiles;
import hlab.jvm.Private;
import hlab.submit.Submit;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.PrivilegedAction;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.RunJar;

/** One command: a class's main method, run as though it had the JVM to itself. */
final class Call {
  /** The threads that a command starts belong to it too. */
  static final InheritableThreadLocal<Call> CURRENT = new InheritableThreadLocal<>();

  final Line line;
  final String identity;
  final Map<String, String> properties = new HashMap<>();
  private final String mainClass;
  private final String[] arguments;
  // Hadoop caches file systems by this object, so no two calls share one or its settings.
  private final UserGroupInformation user;
  private final Thread thread = Thread.currentThread();
  private ByteArrayInputStream stdin = new ByteArrayInputStream(new byte[0]);
  private Driver driver;
  private Integer status;
  private volatile boolean isCancelled;

  /** What System.exit throws, to unwind a command. */
  static final class Exit extends Error {}

  Call(Line line, String[] request, String owner) {
    this.line = line;
    identity = request[0];
    properties.put("user.dir", request[1]);
    properties.put(RawLocalFiles.UMASK, request[2]);
    user = UserGroupInformation.createRemoteUser(request[3].isEmpty() ? owner : request[3]);
    mainClass = request[4];
    arguments = Arrays.copyOfRange(request, 5, request.length);
  }

  /** Tells whether the command can run here. */
  boolean prepare() throws IOException {
    if (!mainClass.equals(RunJar.class.getName())) {
      return true;
    }
    driver = Driver.of(properties.get("user.dir"), arguments);
    return driver != null;
  }

  /** A driver is stopped by force, which may leave Hadoop's shared objects half changed. */
  boolean hasSpoiltTheJvm() {
    return driver != null && isCancelled;
  }

  void run() throws IOException {
    new Thread(this::cancelOnHangUp, "from launcher").start();
    CURRENT.set(this);
    user.doAs((PrivilegedAction<Void>) this::runMain);
    Thread.interrupted();
    closeFileSystems();
    line.exit(status);
    line.finish();
    if (driver != null) {
      driver.close();
    }
  }

  private Void runMain() {
    try {
      if (driver != null) {
        driver.run();
      } else if (mainClass.equals(FsShell.class.getName())) {
        Shell.runAndExit(arguments);
      } else {
        Private.invoke(Class.forName(mainClass).getMethod("main", String[].class), null,
            (Object) arguments);
      }
      exit(0);
    } catch (Exit exit) {
      // Its status is noted.
    } catch (Throwable fault) {
      System.err.print("Exception in thread \"main\" ");
      fault.printStackTrace();
      exit(1);
    }
    return null;
  }

  synchronized void exit(int code) {
    status = status == null ? code : status;
  }

  boolean isForHdfs() {
    return mainClass.startsWith("org.apache.hadoop.fs.")
        || mainClass.startsWith("org.apache.hadoop.hdfs.");
  }

  boolean isCancelled() {
    return isCancelled;
  }

  int readStdin(byte[] bytes, int offset, int length) throws IOException {
    if (stdin.available() == 0) {
      stdin = new ByteArrayInputStream(line.readStdin());
    }
    return stdin.read(bytes, offset, length);
  }

  /** Does what Ctrl-C does to a JVM: stops the work and closes its files. */
  @SuppressWarnings("deprecation")
  private void cancelOnHangUp() {
    line.listen();
    synchronized (this) {
      // Submit needs its file systems now: it kills its job and clears up when its input ends.
      if (status != null || mainClass.equals(Submit.class.getName())) {
        return;
      }
      isCancelled = true;
      thread.interrupt();
      if (driver != null) {
        thread.stop(); // a job's own code might take an interruption for a failure, and go on
      }
    }
    closeFileSystems();
  }

  private void closeFileSystems() {
    try {
      FileSystem.closeAllForUGI(user);
    } catch (IOException | RuntimeException fault) {
      // Hadoop's own shutdown hook goes on in the same way.
    }
  }
}
