package hlab.master;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;

/** Whether a jar's main class may run in the resident client, beside other commands. */
public final class DriverCheck {
  private static final Pattern NOT_PLAIN = Pattern.compile("(lib|classes|META-INF/services)/.*");
  // In a class file: a job in the client's own JVM, settings that Hadoop reads once for a JVM, and
  // another user's file system, which the end of the call would not close.
  private static final Pattern NEEDS_A_JVM = Pattern.compile(
      "mapreduce\\.framework\\.name|mapred\\.job\\.tracker|dfs\\.client\\.|ipc\\.|io\\.compression\\."
          + "|hadoop\\.(rpc|security)|URI;Lorg/apache/hadoop/conf/Configuration;Ljava/lang/String;");

  private DriverCheck() {}

  public static boolean isHarmless(File jar, ClassLoader loader, String mainClass) throws IOException {
    try (JobClasses classes = new JobClasses(loader, jar);
        JarFile opened = new JarFile(jar)) {
      CodeCheck code = CodeCheck.ofDrivers(classes);
      for (JarEntry entry : Collections.list(opened.entries())) {
        if (NOT_PLAIN.matcher(entry.getName()).matches()) {
          return false;
        }
        if (entry.getName().endsWith(".class")) {
          String name = entry.getName().replaceAll("\\.class$", "").replace('/', '.');
          byte[] own = classes.own(name);
          if (own == null
              || NEEDS_A_JVM.matcher(new String(own, StandardCharsets.ISO_8859_1)).find()
              || code.obstacle(name) != null) {
            return false;
          }
        }
      }
      return classes.own(mainClass) != null;
    }
  }
}
