package hlab.warm;

import hlab.jvm.Loaders;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps each engine's classes from one container to the next, and with them its compiled code. */
final class EngineLoaders {
  private final Map<List<File>, ClassLoader> loaders = new HashMap<>();

  /** Hadoop's own loader if there are no jars. */
  ClassLoader of(List<File> jars) throws IOException {
    ClassLoader hadoops = ClassLoader.getSystemClassLoader();
    if (!jars.isEmpty() && !loaders.containsKey(jars)) {
      loaders.put(jars, Loaders.of(jars, hadoops));
    }
    return loaders.getOrDefault(jars, hadoops);
  }
}
