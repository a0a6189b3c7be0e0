package hlab.master;

import hlab.jvm.Private;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.hadoop.util.ReflectionUtils;

/** Loads the job's own classes afresh for one attempt, so that their static fields start empty. */
final class TaskClasses extends ClassLoader {
  // Hadoop's joins look for the job's classes in their own loader, and its aggregators keep the
  // job's objects in a static field. Nothing else in Hadoop links to either.
  private static final Pattern WITH_THE_JOB =
      Pattern.compile("org\\.apache\\.hadoop\\.mapred(uce)?\\.(lib\\.)?(join|aggregate)\\..*");

  private final JobClasses classes;
  private final Consumer<String> check;
  private final List<Class<?>> defined = new ArrayList<>();
  private boolean isReleased;

  /** The check sees each of the job's classes first, and throws if it must not be loaded. */
  TaskClasses(JobClasses classes, Consumer<String> check) {
    super(classes.all);
    this.classes = classes;
    this.check = check;
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    byte[] code = classes.own(name);
    if (code != null && !isReleased) {
      check.accept(name);
    } else if (WITH_THE_JOB.matcher(name).matches()) {
      code = classes.classFile(name);
    }
    if (code == null) {
      return super.loadClass(name, resolve);
    }
    int dot = name.lastIndexOf('.');
    if (dot > 0 && getPackage(name.substring(0, dot)) == null) {
      definePackage(name.substring(0, dot), null, null, null, null, null, null, null);
    }
    loaded = defineClass(name, code, 0, code.length);
    defined.add(loaded);
    return loaded;
  }

  /**
   * Empties the static fields, which may fill much of the heap. Hadoop's caches and idle threads
   * keep the classes themselves alive.
   */
  synchronized void release() {
    isReleased = true;
    for (Class<?> type : new ArrayList<>(defined)) {
      try {
        Private.clearStatics(type);
      } catch (LinkageError missingFieldType) {
        // Its fields stay. An attempt that then runs out of heap gets a container.
      }
    }
    Private.set(ReflectionUtils.class, null, "serialFactory", null); // has the attempt's settings
  }
}
