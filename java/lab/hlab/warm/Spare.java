package hlab.warm;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.io.ObjectOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.launcher.ContainerLaunch;

/**
 * The NodeManager's hold on one {@link WaitingJvm}. Like any container it leads a session of its
 * own, so once its pid is in the container's pid file YARN measures it and kills it as usual.
 */
final class Spare {
  // As in YARN's wrapper, the status goes to a file, for a NodeManager that has restarted.
  private static final String WRAPPER =
      "(echo $BASHPID; exec setsid \"$@\" >>../stdout 2>>../stderr); status=$?\n"
          + "if file=$(cat \"$0/status-file\" 2>/dev/null); then\n"
          + "  echo $status >\"$file.tmp\" && mv -f \"$file.tmp\" \"$file\"\n"
          + "fi\n"
          + "rm -rf \"$0\"; exit $status";

  private final Path own;
  private final Path work;
  private final Process process;
  private final String pid;

  Spare(Recipe recipe, File parent, File classList) throws IOException {
    own = Files.createTempDirectory(Files.createDirectories(parent.toPath()), "");
    work = Files.createDirectory(own.resolve("work"));
    ProcessBuilder builder = new ProcessBuilder("/bin/bash", "-c", WRAPPER, own.toString());
    builder.command().addAll(recipe.java);
    builder.command().add(WaitingJvm.class.getName());
    builder.command().add(classList.getPath());
    builder.environment().clear();
    builder.environment().putAll(recipe.environment);
    process = builder.directory(work.toFile()).start();
    pid = new BufferedReader(new InputStreamReader(process.getInputStream())).readLine();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** A JVM cannot change folder or output files, so its own are renamed to be the container's. */
  void become(Launch launch, File folder, String pidFile) throws IOException {
    Path logs = Paths.get(launch.properties.get("yarn.app.container.log.dir"));
    for (String name : new String[] {"stdout", "stderr"}) {
      move(own.resolve(name), logs.resolve(name));
    }
    Files.setPosixFilePermissions(work, Files.getPosixFilePermissions(folder.toPath()));
    try {
      moveAll(folder.toPath(), work);
      move(work, folder.toPath());
    } catch (IOException fault) {
      moveAll(work, folder.toPath());
      throw fault;
    }
    launch.environment.put("JVM_PID", pid);
    Files.write(own.resolve("pid"), pid.getBytes(StandardCharsets.UTF_8));
    try (ObjectOutputStream order = new ObjectOutputStream(process.getOutputStream())) {
      order.writeObject(launch);
    }
    // From here the application master is running, so a fault must not start a second one.
    try {
      String statusFile = ContainerLaunch.getExitCodeFile(pidFile);
      Files.write(own.resolve("status-file"), statusFile.getBytes(StandardCharsets.UTF_8));
      Files.move(own.resolve("pid"), Paths.get(pidFile), StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException fault) {
      new ProcessBuilder("/bin/bash", "-c", "kill -KILL -- -$0", pid).start();
    }
  }

  int awaitExit() throws InterruptedIOException {
    try {
      return process.waitFor();
    } catch (InterruptedException interrupted) {
      throw new InterruptedIOException("Interrupted while waiting for the application master");
    }
  }

  /** It exits when its input ends, as it does if the NodeManager dies. */
  void discard() {
    IOUtils.closeQuietly(process.getOutputStream());
  }

  private static void moveAll(Path from, Path to) throws IOException {
    for (String name : from.toFile().list()) {
      move(from.resolve(name), to.resolve(name));
    }
  }

  private static void move(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
  }
}
