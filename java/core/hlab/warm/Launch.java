package hlab.warm;

import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.launcher.ContainerLaunch;

/** The JVM that a container's script would start: its command, environment and class path. */
final class Launch implements Serializable {
  private static final String DESCRIBING =
      "exec 3>&1\n"
          + "describe() { unset -f describe; printf '%s\\0' $# \"$@\"; exec env -0; } >&3\n"
          + "export -f describe\n"
          + "HLAB_DESCRIBE=describe\n"
          + "source \"$0\"";
  // What differs from one container to the next, and can be set in a JVM that is running.
  private static final Pattern LATE_PROPERTY = Pattern.compile(
      "-D(java\\.io\\.tmpdir|yarn\\.app\\.container\\.log\\.\\w+|hadoop\\.root\\.log\\w+)=.*"
          + "|-Dyarn\\.app\\.mapreduce\\.shuffle\\.log[\\w.]+=.*"
          + "|-Dlog4j\\.configuration=container-log4j\\.properties");

  final List<String> java = new ArrayList<>(); // with its options
  final String[] arguments;
  final Map<String, String> properties = new LinkedHashMap<>();
  final Map<String, String> environment = new LinkedHashMap<>();
  final List<File> engineJars = new ArrayList<>();
  final List<String> jobClassPath = new ArrayList<>();

  /** The same command, with a word before it that is empty except in {@link #prepare}. */
  static String describable(String command) {
    return "$HLAB_DESCRIBE " + command;
  }

  /**
   * Runs YARN's own script, which links the job's files, with a function that describes the JVM in
   * place of starting it.
   */
  static Launch prepare(Role role, File folder, Map<String, String> variables)
      throws IOException, InterruptedException {
    String script = new File(folder, ContainerLaunch.CONTAINER_SCRIPT).getPath();
    ProcessBuilder builder = new ProcessBuilder("/bin/bash", "-c", DESCRIBING, script).directory(folder);
    builder.environment().clear();
    builder.environment().putAll(variables);
    Process process = builder.start();
    process.getOutputStream().close();
    String description = IOUtils.toString(process.getInputStream(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("Its launch script failed");
    }
    return new Launch(role, Arrays.asList(description.split("\0")));
  }

  /** Undoes {@link #prepare}: a second `ln -sf` would write inside the folder that a link names. */
  static void unlink(File folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder.toPath())) {
      for (Path link : paths.filter(Files::isSymbolicLink).toArray(Path[]::new)) {
        Files.delete(link);
      }
    }
  }

  private Launch(Role role, List<String> words) {
    int end = 1 + Integer.parseInt(words.get(0));
    int main = words.indexOf(role.kitsClass);
    for (String word : words.subList(1, main)) {
      if (LATE_PROPERTY.matcher(word).matches()) {
        put(word.substring(2), properties);
      } else {
        java.add(word);
      }
    }
    arguments = words.subList(main + 1, end).toArray(new String[0]);
    words.subList(end, words.size()).forEach(word -> put(word, environment));
  }

  private static void put(String assignment, Map<String, String> into) {
    String[] parts = assignment.split("=", 2);
    into.put(parts[0], parts[1]);
  }

  List<String> classPath() {
    return Arrays.stream(environment.getOrDefault("CLASSPATH", "").split(":"))
        .distinct()
        .collect(Collectors.toList());
  }
}
