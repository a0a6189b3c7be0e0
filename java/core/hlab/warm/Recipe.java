package hlab.warm;

import hlab.jvm.ClassPathStamp;
import hlab.jvm.Engine;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.ZipFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The JVM that the site's settings give a kind of container, and whether one job's can use it. */
final class Recipe {
  private static final String[] READ_AT_START = {
    "PATH", "TZ", "LANG", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "LD_PRELOAD", "MALLOC_ARENA_MAX",
    "HADOOP_HOME", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS",
  };

  private static final String READ_EARLY =
      ".*\\.so(\\.[\\d.]+)?|hadoop-metrics2.*|resource-types\\.xml";

  final Role role;
  final List<String> java = new ArrayList<>();
  final Map<String, String> environment = new HashMap<>();
  final ClassPathStamp stamp;
  private final List<String> classPath = new ArrayList<>();
  private final int memoryMb;

  Recipe(Role role) {
    this.role = role;
    Configuration site = new JobConf(new YarnConfiguration());
    memoryMb = role.memoryMb(site);
    for (String name : site.getTrimmedStrings(YarnConfiguration.NM_ENV_WHITELIST)) {
      environment.computeIfAbsent(name, System::getenv);
    }
    environment.put("PATH", System.getenv("PATH"));
    for (String entry : site.getTrimmedStrings(MRJobConfig.MAPREDUCE_APPLICATION_CLASSPATH)) {
      String[] parts = entry.split("(?=/)", 2);
      parts[0] = parts[0].startsWith("$") ? System.getenv(parts[0].substring(1)) : parts[0];
      classPath.add(String.join("", parts));
    }
    environment.put("CLASSPATH", String.join(":", classPath));
    stamp = new ClassPathStamp(environment.get("CLASSPATH"));
    String options = role.javaOptions(site).replace("$HADOOP_HOME", System.getenv("HADOOP_HOME"));
    java.add(System.getenv("JAVA_HOME") + "/bin/java");
    java.addAll(Arrays.asList(options.trim().split("\\s+")));
  }

  /** Why the job needs a JVM of its own; or null, with the launch's own class path filled in. */
  String whyNotFor(Launch launch, File folder, long containerMb) throws IOException {
    if (!launch.java.equals(java)) {
      return "it has other Java options";
    }
    if (containerMb < memoryMb) {
      return "it has less memory than usual"; // and a JVM that has been used is larger than a new one
    }
    for (String name : READ_AT_START) {
      if (!Objects.equals(launch.environment.get(name), environment.get(name))) {
        return "it has another " + name;
      }
    }
    List<String> wanted = launch.classPath();
    int end = 1 + classPath.size();
    if (wanted.size() < end
        || !wanted.get(0).equals(launch.environment.get("PWD"))
        || !wanted.subList(1, end).equals(classPath)) {
      return "it has another class path";
    }
    // The folder comes first on a container's class path, but can only be added last.
    for (String name : folder.list()) {
      if (ClassLoader.getSystemResource(name) != null || name.matches(READ_EARLY)) {
        return "it ships " + name;
      }
    }
    launch.jobClassPath.add(wanted.get(0));
    boolean isEngine = wanted.size() > end && has(new File(wanted.get(end)), Engine.SERVICE);
    for (String entry : wanted.subList(end, wanted.size())) {
      boolean isInstalled = entry.startsWith(environment.get("HADOOP_HOME") + "/");
      for (File file : expand(folder.toPath().resolve(entry).toFile())) {
        if (isEngine && isInstalled) {
          launch.engineJars.add(file.getCanonicalFile()); // a new release has another real path
        } else if (isEngine && file.isFile()) {
          return "it ships " + file.getName() + ", which must share a loader with its engine";
        } else if (hasPlugIns(file)) {
          return file.getName() + " has plug-ins for Hadoop";
        } else {
          launch.jobClassPath.add(file.getPath());
        }
      }
    }
    return null;
  }

  private static File[] expand(File entry) {
    if (!entry.getName().equals("*")) {
      return new File[] {entry};
    }
    File[] jars = entry.getParentFile().listFiles((in, name) -> name.matches(".*\\.(jar|JAR)"));
    return jars == null ? new File[0] : jars;
  }

  /** Hadoop looks for these once, which the waiting JVM has done. */
  private static boolean hasPlugIns(File file) throws IOException {
    return new File(file, "META-INF/services").exists()
        || has(file, "META-INF/services/org.apache.hadoop.");
  }

  /** Whether the file is a jar with an entry whose name starts so. */
  private static boolean has(File file, String start) throws IOException {
    if (!file.isFile()) {
      return false;
    }
    try (ZipFile jar = new ZipFile(file)) {
      return jar.stream().anyMatch(entry -> entry.getName().startsWith(start));
    }
  }
}
