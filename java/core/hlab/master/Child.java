package hlab.master;

import hlab.fs.LocalFiles;
import hlab.jvm.Engine;
import hlab.jvm.Private;
import hlab.jvm.Reuse;
import java.util.concurrent.FutureTask;

/** A task in a container of its own: Hadoop's YarnChild, on the kit's local file system. */
public final class Child {
  public static final String YARN_CHILD = "org.apache.hadoop.mapred.YarnChild";
  /** In the environment of a task that may run in a JVM that serves again. */
  public static final String SHARES = "HLAB_SHARES_JVM";

  private Child() {}

  public static void main(String[] arguments) throws Exception {
    LocalFiles.install();
    Private.call(Class.forName(YARN_CHILD), null, "main", (Object) arguments);
  }

  /** The same in a waiting JVM, where the job's classes are loaded afresh. */
  public static void runShared(String[] arguments) throws Exception {
    try (JobClasses classes = new JobClasses()) {
      CodeCheck code = new CodeCheck(classes);
      // A class that only the data names, or a computed string, is first seen when it is loaded.
      TaskClasses own = new TaskClasses(classes, name -> {
        String obstacle = code.obstacle(name);
        if (obstacle != null) {
          Reuse.refuse(obstacle);
        }
      });
      Thread.currentThread().setContextClassLoader(own);
      FutureTask<Void> attempt = new FutureTask<>(() -> {
        Shared.startAttempt();
        main(arguments);
        return null;
      });
      if (Engine.find() == null) {
        attempt.run();
      } else {
        new Thread(attempt, "main").start(); // it keeps a task's state in thread-local variables
      }
      attempt.get();
      own.release();
    }
  }
}
