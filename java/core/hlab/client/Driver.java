package hlab.client;

import hlab.jvm.Private;
import hlab.master.DriverCheck;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.apache.hadoop.examples.ExampleDriver;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.util.ClassUtil;

/** The program of a `hadoop jar` command, if it is known not to need a JVM of its own. */
final class Driver implements AutoCloseable {
  // These only submit jobs and read their output.
  private static final List<String> EXAMPLES = Arrays.asList(
      "grep", "pi", "secondarysort", "teragen", "wordcount", "wordmean", "wordmedian",
      "wordstandarddeviation");
  private static final long LARGEST_JAR_BYTES = 1 << 20;
  private static URLClassLoader streaming; // kept, so that its code stays compiled

  private final List<String> arguments;
  private final File temporary = Files.createTempDirectory("hadoop-unjar").toFile();
  private ClassLoader classes = ClassLoader.getSystemClassLoader();
  private String mainClass;

  private Driver(List<String> arguments) throws IOException {
    this.arguments = new ArrayList<>(arguments);
  }

  /** Takes RunJar's arguments. Null leaves the command, and any fault in it, to RunJar. */
  static Driver of(String folder, String[] words) throws IOException {
    if (words.length < 2 || !"yarn".equals(new JobConf().get(MRConfig.FRAMEWORK_NAME))) {
      return null;
    }
    Driver driver = new Driver(Arrays.asList(words).subList(1, words.length));
    try {
      if (driver.load(new File(folder).toPath().resolve(words[0]).toRealPath().toFile())) {
        return driver;
      }
    } catch (IOException | RuntimeException unreadable) {
      // RunJar says what is wrong.
    }
    driver.close();
    return null;
  }

  private boolean load(File jar) throws IOException {
    try (JarFile opened = new JarFile(jar)) {
      Manifest manifest = opened.getManifest();
      mainClass = manifest == null ? null : manifest.getMainAttributes().getValue("Main-Class");
    }
    mainClass = (mainClass != null ? mainClass : arguments.remove(0)).replace('/', '.');
    if (jar.equals(new File(ClassUtil.findContainingJar(ExampleDriver.class)).getCanonicalFile())) {
      return EXAMPLES.contains(arguments.get(0));
    }
    File tools = new File(System.getenv("HADOOP_HOME"), "share/hadoop/tools/lib");
    File kits = new File(tools, jar.getName());
    if (jar.getName().startsWith("hadoop-streaming-") && jar.equals(kits.getCanonicalFile())) {
      return loadStreaming(jar);
    }
    if (jar.length() > LARGEST_JAR_BYTES) {
      return false;
    }
    // A copy, since its author may build it again while the job runs.
    File copy = Files.copy(jar.toPath(), new File(temporary, jar.getName()).toPath()).toFile();
    classes = new URLClassLoader(new URL[] {copy.getCanonicalFile().toURI().toURL()});
    return DriverCheck.isHarmless(copy, classes, mainClass);
  }

  private boolean loadStreaming(File jar) throws IOException {
    synchronized (Driver.class) {
      streaming = streaming != null ? streaming : new URLClassLoader(new URL[] {jar.toURI().toURL()});
    }
    classes = streaming;
    // Streaming opens the files of -file itself, and so from this JVM's own folder.
    String option = "";
    for (String word : arguments) {
      option = word.startsWith("-") ? word : option;
      if (option.matches("--?file(=.*)?") && !word.matches("--?file|/.*")) {
        return false;
      }
    }
    boolean isJob = arguments.get(0).startsWith("-");
    arguments.add(0, "-Dstream.tmpdir=" + temporary); // or its job jar would stay until this JVM ends
    return isJob;
  }

  void run() throws Exception {
    Thread.currentThread().setContextClassLoader(classes);
    Class<?> main = Class.forName(mainClass, true, classes);
    Private.invoke(
        main.getMethod("main", String[].class), null, (Object) arguments.toArray(new String[0]));
  }

  @Override
  public void close() throws IOException {
    if (classes != streaming && classes != ClassLoader.getSystemClassLoader()) {
      ((URLClassLoader) classes).close();
    }
    FileUtil.fullyDelete(temporary);
  }
}
