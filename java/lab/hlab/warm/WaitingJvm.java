package hlab.warm;

import hlab.jvm.Private;
import hlab.jvm.Surroundings;
import hlab.master.Master;
import java.io.EOFException;
import java.io.ObjectInputStream;
import java.nio.file.Paths;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.impl.MetricsSystemImpl;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.apache.log4j.PropertyConfigurator;

/**
 * A JVM that warms up, waits for one {@link Launch} on its input, and becomes that application
 * master.
 */
public final class WaitingJvm {
  private static final String LOGGING = "container-log4j.properties";
  private static final String SHUFFLE_LOGGER = "yarn.app.mapreduce.shuffle.logger";

  private WaitingJvm() {}

  public static void main(String[] arguments) throws Exception {
    boolean isLowered = Priority.lowerSession();
    System.setProperty("log4j.configuration", LOGGING);
    System.setProperty("hadoop.root.logger", "OFF");
    System.setProperty(SHUFFLE_LOGGER, "OFF");
    ClassList classes = new ClassList(Paths.get(arguments[0]));
    Rehearsal rehearsal = new Rehearsal(classes);
    rehearsal.start();
    Launch launch;
    try {
      launch = (Launch) new ObjectInputStream(System.in).readObject();
    } catch (EOFException unwanted) {
      Runtime.getRuntime().halt(0);
      return;
    }
    if (isLowered) {
      Priority.restoreSession();
    }
    rehearsal.finish();
    adopt(launch);
    ShutdownHookManager.get().addShutdownHook(classes::save, 0);
    Master.main(new String[0]);
  }

  private static void adopt(Launch launch) throws Exception {
    Surroundings.setEnvironment(launch.environment);
    Surroundings.noteWorkingFolder();
    System.clearProperty(SHUFFLE_LOGGER);
    launch.properties.forEach(System::setProperty);
    Surroundings.noteTemporaryFolder();
    for (String entry : launch.jobClassPath) {
      Surroundings.appendToClassPath(entry);
    }
    LogManager.resetConfiguration();
    PropertyConfigurator.configure(ClassLoader.getSystemResource(LOGGING));
    LogManager.getLogger(MetricsSystemImpl.class).setLevel(Level.ERROR); // "already initialized"
    // It remembers classes that it did not find, and a user without the container's tokens.
    Private.<Map<?, ?>>get(Configuration.class, null, "CACHE_CLASSES").clear();
    UserGroupInformation.reset();
  }
}
