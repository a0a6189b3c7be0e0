package hlab.warm;

import hlab.master.Master;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.launcher.ContainerLaunch;

/** The JVM that a container's script would start: its command, environment and class path. */
final class Launch implements Serializable {
  private static final String JAVA = "exec /bin/bash -c \"$JAVA_HOME/bin/java ";
  private static final String DESCRIBE =
      "exec 3>&1\n"
          + "describe() { unset -f describe; printf '%s\\0' $# \"$@\"; exec env -0; } >&3\n"
          + "export -f describe\n";
  // What differs from one container to the next, and can be set in a JVM that is running.
  private static final String LATE_PROPERTY =
      "-D(java\\.io\\.tmpdir|yarn\\.app\\.container\\.log\\.\\w+|hadoop\\.root\\.log\\w+)=.*"
          + "|-Dlog4j\\.configuration=container-log4j\\.properties";

  final List<String> command = new ArrayList<>();
  final Map<String, String> properties = new LinkedHashMap<>();
  final Map<String, String> environment = new LinkedHashMap<>();
  final List<String> jobClassPath = new ArrayList<>();

  /**
   * Runs YARN's own script, which links the job's files, with a function that describes the JVM in
   * place of starting it. Null if the script does not start the kit's application master.
   */
  static Launch prepare(File folder, Map<String, String> variables)
      throws IOException, InterruptedException {
    File file = new File(folder, ContainerLaunch.CONTAINER_SCRIPT);
    String script = new String(Files.readAllBytes(file.toPath()), StandardCharsets.UTF_8);
    if (!script.contains(JAVA) || !script.contains(" " + Master.class.getName() + " ")) {
      return null;
    }
    String describing = DESCRIBE + script.replace(JAVA, JAVA.replace("\"", "\"describe "));
    ProcessBuilder builder = new ProcessBuilder("/bin/bash", "-c", describing).directory(folder);
    builder.environment().clear();
    builder.environment().putAll(variables);
    Process process = builder.start();
    process.getOutputStream().close();
    String description = IOUtils.toString(process.getInputStream(), StandardCharsets.UTF_8);
    return process.waitFor() == 0 ? new Launch(Arrays.asList(description.split("\0"))) : null;
  }

  /** Undoes {@link #prepare}: a second `ln -sf` would write inside the folder that a link names. */
  static void unlink(File folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder.toPath())) {
      for (Path link : paths.filter(Files::isSymbolicLink).toArray(Path[]::new)) {
        Files.delete(link);
      }
    }
  }

  private Launch(List<String> words) {
    int end = 1 + Integer.parseInt(words.get(0));
    for (String word : words.subList(1, end)) {
      if (word.matches(LATE_PROPERTY)) {
        put(word.substring(2), properties);
      } else {
        command.add(word);
      }
    }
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
