package hlab.jvm;

import java.util.List;
import java.util.function.Consumer;

/** How a container tells a waiting JVM not to serve another. In any other JVM it does nothing. */
public final class Reuse {
  private static Consumer<String> listener;
  private static Runnable onEnding = () -> {};
  private static List<String> jobClassPath;

  private Reuse() {}

  /** The listener gets the first refusal's reason. */
  public static synchronized void begin(
      List<String> classPath, Consumer<String> onRefusal, Runnable onEnding) {
    jobClassPath = classPath;
    listener = onRefusal;
    Reuse.onEnding = onEnding;
  }

  /** So that the job's next step waits for this JVM, rather than start another. */
  public static synchronized void announceEnd() {
    onEnding.run();
  }

  /** Tells whether the container has ended with no refusal. */
  public static synchronized boolean end() {
    boolean isAllowed = listener != null;
    listener = null;
    return isAllowed;
  }

  public static synchronized void refuse(String reason) {
    if (listener != null) {
      listener.accept(reason);
      listener = null;
    }
  }

  /** Before any of the job's classes is loaded. They then share Hadoop's loader, as in a new JVM. */
  public static synchronized void refuseFromTheStart(String reason) throws Exception {
    if (listener != null) {
      for (String entry : jobClassPath) {
        Surroundings.appendToClassPath(entry);
      }
    }
    refuse(reason);
  }
}
