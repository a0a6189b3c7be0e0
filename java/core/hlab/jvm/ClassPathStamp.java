package hlab.jvm;

import java.io.File;
import java.util.Map;
import java.util.TreeMap;

/** Tells when a JVM that was started earlier no longer matches its jars and configuration. */
public final class ClassPathStamp {
  private final String classPath;
  private final Map<File, String> first;

  public ClassPathStamp(String classPath) {
    this.classPath = classPath;
    first = take();
  }

  public boolean hasChanged() {
    return !take().equals(first);
  }

  private Map<File, String> take() {
    Map<File, String> seen = new TreeMap<>();
    note(new File("/etc/localtime"), seen);
    for (String entry : classPath.split(":")) {
      File file = new File(entry.endsWith("/*") ? entry.substring(0, entry.length() - 2) : entry);
      File[] children = file.listFiles();
      if (children == null) {
        note(file, seen);
        note(file.getAbsoluteFile().getParentFile(), seen); // changes when a jar is added
      } else {
        for (File child : children) {
          note(child, seen);
        }
      }
    }
    return seen;
  }

  private static void note(File file, Map<File, String> seen) {
    seen.computeIfAbsent(file, unseen -> unseen.lastModified() + " " + unseen.length());
  }
}
