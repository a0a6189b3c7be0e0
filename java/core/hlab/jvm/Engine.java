package hlab.jvm;

import java.util.Iterator;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;

/**
 * Hive or Pig: a program that makes MapReduce jobs, and whose jars are on every node. Each is made
 * to run many tasks in one JVM, as it does in its local mode, so its classes are loaded only once.
 */
public abstract class Engine {
  /** The jar that has this resource names the engine. */
  public static final String SERVICE = "META-INF/services/" + Engine.class.getName();

  /** The one on this thread's class path, or null. */
  public static Engine find() {
    Iterator<Engine> found = ServiceLoader.load(Engine.class).iterator();
    return found.hasNext() ? found.next() : null;
  }

  /** Whether the job's tasks are this engine's. */
  public abstract boolean hasMade(Configuration job);

  /** Whether its tasks would fail on Hadoop's older version of a library that both have. */
  public boolean needsOwnLibraries(Configuration job) {
    return false;
  }

  /** Empties the static fields in which the engine keeps a task's state. */
  public abstract void forgetTasks();
}
