package hlab.master;

import hlab.jvm.Loaders;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;

/** Tells the job's own classes from the libraries on a container's class path. */
final class JobClasses implements Closeable {
  // These are jobs, although their jar is on the cluster's class path.
  private static final String EXAMPLES = "org.apache.hadoop.examples.";

  /** The job's whole class path. */
  final ClassLoader all;

  /** Whether any jar came with the job. */
  final boolean hasJars;

  private final URLClassLoader shipped;
  // Streaming is a library, although it arrives as the job's jar.
  private final URLClassLoader streaming;
  private final Map<String, Optional<byte[]>> known = new ConcurrentHashMap<>();

  /** Those of this container. */
  JobClasses() throws IOException {
    this(
        Thread.currentThread().getContextClassLoader(),
        Arrays.stream(System.getProperty("java.class.path").split(":"))
            .map(File::new)
            .filter(entry -> entry.getAbsolutePath().startsWith(System.getProperty("user.dir")))
            .toArray(File[]::new));
  }

  JobClasses(ClassLoader all, File... own) throws IOException {
    this.all = all;
    hasJars = Arrays.stream(own).anyMatch(File::isFile);
    shipped = finder(own);
    File tools = new File(System.getenv("HADOOP_HOME"), "share/hadoop/tools/lib");
    streaming = finder(tools.listFiles((in, name) -> name.startsWith("hadoop-streaming-")));
  }

  private static URLClassLoader finder(File[] entries) throws IOException {
    return Loaders.of(Arrays.asList(entries), null);
  }

  /** The class file, or null if the class is not the job's. */
  byte[] own(String name) {
    return known.computeIfAbsent(name, this::findOwn).orElse(null);
  }

  private Optional<byte[]> findOwn(String name) {
    if (name.startsWith(EXAMPLES)) {
      return Optional.ofNullable(classFile(name));
    }
    URL place = shipped.findResource(path(name));
    if (place == null || !place.sameFile(all.getResource(path(name)))) {
      return Optional.empty();
    }
    return Optional.of(read(place))
        .filter(bytes -> !Arrays.equals(bytes, read(streaming.findResource(path(name)))));
  }

  /** The class file that a container would load, or null if there is none. */
  byte[] classFile(String name) {
    return read(all.getResource(path(name)));
  }

  /** Such a class may need the same loader as its neighbours, so it cannot be loaded afresh. */
  boolean isInLibraryPackage(String name) throws IOException {
    String folder = name.substring(0, name.lastIndexOf('.') + 1).replace('.', '/');
    // Jars have entries for com/ and org/apache/ too, but no classes there.
    if (name.startsWith(EXAMPLES) || folder.split("/").length < 3) {
      return false;
    }
    int own = Collections.list(shipped.findResources(folder)).size();
    return Collections.list(all.getResources(folder)).size() > own
        || streaming.findResource(folder) != null;
  }

  /** One of the job's classes that it offers as that service, or null. */
  String provider(Class<?> service) throws IOException {
    String file = "META-INF/services/" + service.getName();
    for (URL list : Collections.list(shipped.findResources(file))) {
      for (String word : new String(read(list), StandardCharsets.UTF_8).split("[\\s#]+")) {
        if (own(word) != null) {
          return word;
        }
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    shipped.close();
    streaming.close();
  }

  private static String path(String name) {
    return name.replace('.', '/') + ".class";
  }

  private static byte[] read(URL place) {
    if (place == null) {
      return null;
    }
    try {
      URLConnection connection = place.openConnection();
      connection.setUseCaches(false); // or the JVM would hold the job's jar open for good
      return IOUtils.toByteArray(connection);
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }
}
