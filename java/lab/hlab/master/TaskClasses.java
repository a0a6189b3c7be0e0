package hlab.master;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;

/** Loads the job's own classes afresh for one task, so that their static fields start empty. */
final class TaskClasses extends URLClassLoader {
  TaskClasses() throws IOException {
    super(new URL[0], ClassLoader.getSystemClassLoader());
    String folder = System.getProperty("user.dir");
    for (String entry : System.getProperty("java.class.path").split(":")) {
      if (new File(entry).getAbsolutePath().startsWith(folder)) {
        addURL(new File(entry).getCanonicalFile().toURI().toURL());
      }
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      return isTheJobs(name) ? findClass(name) : super.loadClass(name, resolve);
    }
  }

  private boolean isTheJobs(String name) {
    // A class in one of Hadoop's packages may need the same loader as its neighbours.
    if (name.startsWith("org.apache.hadoop.") || name.startsWith("java.")) {
      return false;
    }
    String file = name.replace('.', '/') + ".class";
    URL own = findResource(file);
    return own != null && own.sameFile(getParent().getResource(file));
  }
}
