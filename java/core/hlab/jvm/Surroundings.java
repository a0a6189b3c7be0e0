package hlab.jvm;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Paths;
import java.util.Map;
import sun.misc.Unsafe;

/** Changes what a JVM normally fixes at its start, so that it can be started ahead of need. */
public final class Surroundings {
  private Surroundings() {}

  /** Replaces the environment, both Java's copy and the C library's, which children inherit. */
  public static void setEnvironment(Map<String, String> variables) throws Exception {
    Map<String, String> view =
        Private.get(System.getenv().getClass(), System.getenv(), "m"); // under its read-only cover
    view.clear();
    view.putAll(variables);
    Unsafe memory = Private.UNSAFE;
    long table = memory.allocateMemory((variables.size() + 1L) * memory.addressSize());
    long slot = table;
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      byte[] text =
          (variable.getKey() + "=" + variable.getValue() + "\0").getBytes(StandardCharsets.UTF_8);
      long copy = memory.allocateMemory(text.length);
      memory.copyMemory(text, Unsafe.ARRAY_BYTE_BASE_OFFSET, null, copy, text.length);
      memory.putAddress(slot, copy);
      slot += memory.addressSize();
    }
    memory.putAddress(slot, 0);
    long environ = Private.call(ClassLoader.class, null, "findNative", null, "environ");
    if (environ == 0) {
      throw new IllegalStateException("The C library's environ was not found");
    }
    memory.putAddress(environ, table);
    String libraries = variables.get("LD_LIBRARY_PATH");
    if (libraries != null) {
      String path = libraries + ":" + System.getProperty("java.library.path");
      System.setProperty("java.library.path", path);
      Private.set(ClassLoader.class, null, "usr_paths", path.split(":"));
    }
  }

  /** Takes note that the working folder has been renamed. */
  public static void noteWorkingFolder() throws Exception {
    String folder = new File("/proc/self/cwd").toPath().toRealPath().toString();
    System.setProperty("user.dir", folder);
    Class<?> files = Class.forName("sun.nio.fs.UnixFileSystem");
    byte[] name = folder.getBytes(StandardCharsets.UTF_8);
    Private.set(files, FileSystems.getDefault(), "defaultDirectory", name);
  }

  /** Takes note of a change to java.io.tmpdir. */
  public static void noteTemporaryFolder() throws Exception {
    String folder = System.getProperty("java.io.tmpdir");
    Private.setFinal(Class.forName("java.io.File$TempDirectory"), "tmpdir", new File(folder));
    Private.setFinal(Class.forName("java.nio.file.TempFileHelper"), "tmpdir", Paths.get(folder));
  }

  public static void appendToClassPath(String entry) throws Exception {
    ClassLoader loader = ClassLoader.getSystemClassLoader();
    Private.call(loader.getClass(), loader, "appendToClassPathForInstrumentation", entry);
  }
}
