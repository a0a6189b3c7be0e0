package hlab.warm;

import hlab.bridge.PythonProcess;
import hlab.jvm.Loaders;
import hlab.jvm.Reuse;
import hlab.jvm.Surroundings;
import hlab.master.Child;
import hlab.master.Master;
import hlab.master.TaskProcesses;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.PrintStream;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.log4j.LogManager;
import org.apache.log4j.PropertyConfigurator;

/**
 * A JVM that warms up and then serves the containers that arrive on its input, one at a time, for
 * as long as each leaves it as it was. It answers the NodeManager in lines on descriptor 3.
 */
public final class WaitingJvm {
  static final String READY = "ready";
  static final String ENDING = "ending";
  static final String DONE = "done";
  /** It will exit with its container, or now. A reason follows. */
  static final String LAST = "last ";

  private static final String LOGGING = "container-log4j.properties";
  private static final String SHUFFLE_LOGGER = "yarn.app.mapreduce.shuffle.logger";
  private static final int MOST_CONTAINERS = 500; // Hadoop's caches keep a little of each
  private static final long SHRINK_SECONDS = 5;
  private static final Object END = new Object();

  private final Role role;
  private final PrintStream answers = new PrintStream(new FileOutputStream("/proc/self/fd/3"), true);
  private final BlockingQueue<Object> orders = new LinkedBlockingQueue<>();
  private final EngineLoaders engines = new EngineLoaders();

  private WaitingJvm(Role role) throws IOException {
    this.role = role;
  }

  public static void main(String[] arguments) {
    int status = 0;
    try {
      new WaitingJvm(Role.valueOf(arguments[0])).serve();
    } catch (Throwable fault) {
      fault.printStackTrace();
      status = 1;
    }
    System.exit(status);
  }

  private void serve() throws Exception {
    System.setProperty("log4j.configuration", LOGGING);
    System.setProperty("hadoop.root.logger", "OFF");
    System.setProperty(SHUFFLE_LOGGER, "OFF");
    Thread listener = new Thread(this::listen, "from the NodeManager");
    listener.setDaemon(true);
    listener.start();
    new Rehearsal(role, () -> !orders.isEmpty()).run();
    System.clearProperty(SHUFFLE_LOGGER);
    Leftovers.closeFiles();
    Leftovers.forgetContainer();
    Leftovers leftovers = new Leftovers();
    for (int served = 0; served < MOST_CONTAINERS; served++) {
      answers.println(READY);
      Object order = orders.poll(SHRINK_SECONDS, TimeUnit.SECONDS);
      if (order == null) {
        Leftovers.shrink();
        order = orders.take();
      }
      if (order == END || !run((Launch) order)) {
        return;
      }
      Leftovers.closeFiles();
      answers.println(DONE);
      try {
        leftovers.clear(role);
      } catch (IllegalStateException unfit) {
        answers.println(LAST + unfit.getMessage());
        return;
      }
    }
  }

  /** The input ends if the NodeManager has no more use for this JVM, or has died. */
  private void listen() {
    try {
      while (true) {
        orders.add(new ObjectInputStream(System.in).readObject());
      }
    } catch (IOException | ClassNotFoundException ended) {
      orders.add(END);
    }
  }

  /** Tells whether another container may follow. */
  private boolean run(Launch launch) throws Exception {
    TaskProcesses processes = new TaskProcesses(false);
    Reuse.begin(
        launch.jobClassPath, reason -> answers.println(LAST + reason), () -> answers.println(ENDING));
    try (URLClassLoader jobClasses = adopt(launch)) {
      Thread.currentThread().setContextClassLoader(jobClasses);
      Thread.currentThread().setName("main"); // Hadoop's RPC server renames the thread that makes it
      if (role == Role.MASTER) {
        Master.run();
      } else {
        Child.runShared(launch.arguments);
      }
    } finally {
      Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
    }
    PythonProcess.endSpare();
    if (!processes.haveEnded()) {
      Reuse.refuse("processes are left for YARN to kill");
    }
    return Reuse.end();
  }

  private URLClassLoader adopt(Launch launch) throws Exception {
    Surroundings.setEnvironment(launch.environment);
    Surroundings.noteWorkingFolder();
    launch.properties.forEach(System::setProperty);
    Surroundings.noteTemporaryFolder();
    LogManager.resetConfiguration();
    PropertyConfigurator.configure(ClassLoader.getSystemResource(LOGGING));
    List<File> places = new ArrayList<>();
    for (String entry : launch.jobClassPath) {
      places.add(new File(entry));
      System.setProperty("java.class.path", System.getProperty("java.class.path") + ":" + entry);
    }
    return Loaders.of(places, engines.of(launch.engineJars));
  }
}
