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
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.commons.io.IOUtils;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.util.Daemon;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.launcher.ContainerLaunch;

/**
 * The NodeManager's hold on one {@link WaitingJvm}. Like any container it leads a session of its
 * own, so once its pid is in a container's pid file YARN measures it and kills it as usual.
 */
final class Spare {
  static final String STATUS_FILE = "status-file";

  private static final Log LOG = LogFactory.getLog(Spare.class);
  // As in YARN's wrapper, the status goes to a file, for a NodeManager that has restarted.
  private static final String WRAPPER =
      // The files are opened before the pid is told, since they may be renamed from then on.
      "(exec 3>&1 >>../stdout 2>>../stderr; echo $BASHPID >&3; exec setsid \"$@\"); status=$?\n"
          + "if file=$(cat \"$0/" + STATUS_FILE + "\" 2>/dev/null); then\n"
          + "  echo $status >\"$file.tmp\" && mv -f \"$file.tmp\" \"$file\"\n"
          + "fi\n"
          + "rm -rf \"$0\"; exit $status";
  // So that the heap shrinks again after a large container.
  private static final String[] OWN_OPTIONS = {
    "-Xms40m", "-Xmn24m", "-XX:MinHeapFreeRatio=20", "-XX:MaxHeapFreeRatio=30"
  };
  private static final String[] STREAMS = {"stdout", "stderr"};

  enum State { WARMING, READY, LENT, ENDING, TIDYING, LEAVING }

  final Recipe recipe;
  final String pid;
  long readySince;
  private final Spares pool; // whose lock guards all that changes here
  private final Path own;
  private final Path work;
  private final Process process;
  private State state = State.WARMING;
  private Loan loan;

  Spare(Spares pool, Recipe recipe, File parent) throws IOException {
    this.pool = pool;
    this.recipe = recipe;
    own = Files.createTempDirectory(Files.createDirectories(parent.toPath()), "");
    work = Files.createDirectory(own.resolve("work"));
    ProcessBuilder builder = new ProcessBuilder("/bin/bash", "-c", WRAPPER, own.toString());
    builder.command().add(recipe.java.get(0));
    builder.command().addAll(Arrays.asList(OWN_OPTIONS));
    builder.command().addAll(recipe.java.subList(1, recipe.java.size()));
    builder.command().add(WaitingJvm.class.getName());
    builder.command().add(recipe.role.name());
    builder.environment().clear();
    builder.environment().putAll(recipe.environment);
    // They must be there to be renamed, however soon a container comes.
    for (String name : STREAMS) {
      Files.createFile(own.resolve(name));
    }
    process = builder.directory(work.toFile()).start();
    BufferedReader answers = new BufferedReader(new InputStreamReader(process.getInputStream()));
    pid = answers.readLine();
    new Daemon(() -> listen(answers)).start();
  }

  State state() {
    return state;
  }

  /** It exits when its input ends, as it does if the NodeManager dies. */
  void discard() {
    state = State.LEAVING;
    IOUtils.closeQuietly(process.getOutputStream());
  }

  private void listen(BufferedReader answers) {
    try {
      for (String line = answers.readLine(); line != null; line = answers.readLine()) {
        synchronized (pool) {
          hear(line);
          pool.noteChange();
        }
      }
    } catch (IOException ended) {
      // The same as its end.
    }
    int status = 1;
    try {
      status = process.waitFor();
    } catch (InterruptedException unexpected) {
      Thread.currentThread().interrupt();
    }
    synchronized (pool) {
      if (loan != null) {
        loan.status.complete(status);
      }
      pool.remove(this, state == State.WARMING);
    }
  }

  private void hear(String line) {
    if (line.startsWith(WaitingJvm.LAST)) {
      LOG.info("JVM " + pid + " serves no more, because " + line.substring(WaitingJvm.LAST.length()));
      discard();
    } else if (line.equals(WaitingJvm.ENDING) && state == State.LENT) {
      state = State.ENDING;
    } else if (line.equals(WaitingJvm.DONE) && (state == State.LENT || state == State.ENDING)) {
      loan.takeBack();
    } else if (line.equals(WaitingJvm.READY) && (state == State.WARMING || state == State.TIDYING)) {
      state = State.READY;
      readySince = System.nanoTime();
    }
  }

  /** A JVM cannot change folder or output files, so its own are renamed to be the container's. */
  Loan lend(Launch launch, File folder) throws IOException {
    Loan made = new Loan(launch, folder.toPath());
    for (String name : STREAMS) {
      move(own.resolve(name), made.logs.resolve(name));
    }
    Files.setPosixFilePermissions(work, Files.getPosixFilePermissions(made.folder));
    try {
      moveAll(made.folder, work);
      move(work, made.folder);
    } catch (IOException fault) {
      moveAll(work, made.folder);
      throw fault;
    }
    state = State.LENT;
    return loan = made;
  }

  /** The time in which this JVM is one container's. */
  final class Loan {
    private final Launch launch;
    private final Path folder;
    private final Path logs;
    private final CompletableFuture<Integer> status = new CompletableFuture<>();

    private Loan(Launch launch, Path folder) {
      this.launch = launch;
      this.folder = folder;
      logs = Paths.get(launch.properties.get("yarn.app.container.log.dir"));
    }

    /** Returns the container's exit status. */
    int run(String pidFile) throws IOException {
      launch.environment.put("JVM_PID", pid);
      try {
        // Both come first, so that YARN can always find the container's process.
        write(own.resolve(STATUS_FILE), ContainerLaunch.getExitCodeFile(pidFile));
        Files.move(write(own.resolve("pid"), pid), Paths.get(pidFile), StandardCopyOption.REPLACE_EXISTING);
        ObjectOutputStream order = new ObjectOutputStream(process.getOutputStream());
        order.writeObject(launch);
        order.flush();
        return status.get();
      } catch (IOException | ExecutionException fault) {
        LOG.warn("Could not start " + folder.getFileName() + " in JVM " + pid, fault);
        keepForGood();
        return 1;
      } catch (InterruptedException interrupted) {
        throw new InterruptedIOException("Interrupted while waiting for " + folder.getFileName());
      }
    }

    /** Tells whether the JVM is still this container's. If so, it will never be another's. */
    boolean keepForGood() {
      synchronized (pool) {
        if (loan == this) {
          discard();
        }
        return loan == this;
      }
    }

    /** The container keeps its files, in a folder and logs that are no longer the JVM's. */
    private void takeBack() {
      try {
        Files.deleteIfExists(own.resolve(STATUS_FILE));
        for (String name : STREAMS) {
          Path copy = Files.copy(logs.resolve(name), own.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES);
          Files.createLink(own.resolve(name), logs.resolve(name));
          move(copy, logs.resolve(name));
          write(own.resolve(name), "");
        }
        move(folder, work);
        moveAll(work, Files.createDirectory(folder));
        state = State.TIDYING;
        loan = null;
        status.complete(0);
      } catch (IOException fault) {
        LOG.warn("JVM " + pid + " serves no more", fault);
        discard();
      }
    }
  }

  private static Path write(Path file, String text) throws IOException {
    return Files.write(file, text.getBytes(StandardCharsets.UTF_8));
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
