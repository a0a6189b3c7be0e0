package hlab.jvm;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/** Class loaders that name their jars as the JVM's own does: by their real paths. */
public final class Loaders {
  private Loaders() {}

  public static URLClassLoader of(List<File> entries, ClassLoader parent) throws IOException {
    List<URL> places = new ArrayList<>();
    for (File entry : entries) {
      places.add(entry.getCanonicalFile().toURI().toURL());
    }
    return new URLClassLoader(places.toArray(new URL[0]), parent);
  }
}
