package hlab.warm;

import hlab.jvm.Private;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.Vector;

/**
 * The library classes that earlier application masters on this node have needed, in the order of
 * need.
 */
final class ClassList {
  // The web app is seldom wanted, and a job's own classes are another job's business.
  private static final String WANTED =
      "(?!.*\\.(webapp|http|examples|streaming)\\.)"
          + "(org\\.apache|org\\.codehaus\\.jackson|com\\.google\\.(protobuf|common|gson)|hlab)\\..*";

  final Set<String> names = new LinkedHashSet<>();
  private final Path file;

  ClassList(Path file) throws IOException {
    this.file = file;
    if (Files.exists(file)) {
      names.addAll(Files.readAllLines(file));
    }
  }

  void save() {
    Vector<Class<?>> loaded =
        Private.get(ClassLoader.class, ClassLoader.getSystemClassLoader(), "classes");
    int known = names.size();
    Arrays.stream(loaded.toArray(new Class<?>[0]))
        .map(Class::getName)
        .filter(name -> !names.contains(name) && name.matches(WANTED))
        .forEach(names::add);
    if (names.size() == known) {
      return;
    }
    try {
      Path partial = file.resolveSibling("classes." + System.getenv("JVM_PID"));
      Files.move(Files.write(partial, names), file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException unsaved) {
      // The next JVM is only less warm.
    }
  }
}
