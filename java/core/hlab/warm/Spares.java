package hlab.warm;

import hlab.warm.Spare.State;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.Daemon;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.Context;

/** This NodeManager's waiting JVMs. Whatever goes wrong, a container starts normally. */
final class Spares {
  private static final Log LOG = LogFactory.getLog(Spares.class);
  private static final String TASK_JVMS = "yarn.nodemanager.hlab.task-jvms";
  private static final int MOST_TASK_JVMS_AHEAD = 2;
  private static final long CHECK_MS = 6_000;
  // About what starting a JVM costs.
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long EXTRAS_STAY_NANOS = TimeUnit.MINUTES.toNanos(5);

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Daemon::new);
  private final Map<Role, Recipe> recipes = new EnumMap<>(Role.class);
  private final List<Spare> spares = new ArrayList<>();
  private final Context context;
  private final File root;
  private final int taskJvms;
  private boolean hasFailed; // no more are started ahead until a job comes, so that it cannot loop

  Spares(Configuration conf, Context context) {
    this.context = context;
    taskJvms = conf.getInt(TASK_JVMS, 1);
    String local = conf.getTrimmedStrings(YarnConfiguration.NM_LOCAL_DIRS)[0];
    root = new File(new Path(local).toUri().getPath(), "waiting-jvms");
    // A JVM that has outlived the last NodeManager still needs its folder, to report its container.
    File[] unused = root.listFiles(own -> !new File(own, Spare.STATUS_FILE).exists());
    Arrays.stream(unused == null ? new File[0] : unused).forEach(FileUtil::fullyDelete);
  }

  void keepSomeWaiting() {
    timer.scheduleWithFixedDelay(this::renew, 0, CHECK_MS, TimeUnit.MILLISECONDS);
  }

  /** A JVM for the container, or null if it must be started normally. */
  Spare.Loan lend(Role role, File folder, Map<String, String> environment, Resource size) {
    try {
      Recipe recipe = currentRecipe(role);
      Launch launch = Launch.prepare(role, folder, environment);
      String reason = recipe.whyNotFor(launch, folder, size.getMemorySize());
      if (reason == null) {
        return lend(recipe, launch, folder);
      }
      LOG.info(folder.getName() + " gets a new JVM, because " + reason);
    } catch (IOException | InterruptedException | RuntimeException fault) {
      LOG.warn(folder.getName() + " gets a new JVM", fault);
    }
    return null;
  }

  private synchronized Spare.Loan lend(Recipe recipe, Launch launch, File folder)
      throws IOException, InterruptedException {
    hasFailed = false;
    Role role = recipe.role;
    long deadline = System.nanoTime() + PATIENCE_NANOS;
    while (in(role, State.READY).isEmpty() && isWorthWaiting(role) && System.nanoTime() < deadline) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    Spare spare =
        in(role, State.READY, State.WARMING).stream()
            .max(Comparator.comparingLong(it -> it.state() == State.READY ? it.readySince : Long.MIN_VALUE))
            .orElse(null);
    spare = spare != null ? spare : start(recipe);
    try {
      Spare.Loan loan = spare.lend(launch, folder);
      LOG.info(folder.getName() + " runs in the waiting JVM " + spare.pid);
      return loan;
    } catch (IOException fault) {
      spare.discard();
      throw fault;
    }
  }

  /** Short tasks are done sooner one after another than in more JVMs than there are cores. */
  private boolean isWorthWaiting(Role role) {
    if (!in(role, State.ENDING, State.TIDYING).isEmpty()) {
      return true;
    }
    return role == Role.TASK
        && in(role, State.WARMING).isEmpty()
        && in(role, State.LENT).size() >= Math.max(1, taskJvms);
  }

  synchronized boolean has(String pid) {
    return spares.stream().anyMatch(spare -> spare.pid.equals(pid));
  }

  synchronized void noteChange() {
    notifyAll();
    // By then YARN has noticed that a container has ended.
    timer.schedule(this::startAhead, 100, TimeUnit.MILLISECONDS);
  }

  synchronized void remove(Spare ended, boolean isFault) {
    spares.remove(ended);
    hasFailed |= isFault;
    noteChange();
  }

  private List<Spare> in(Role role, State... states) {
    return spares.stream()
        .filter(it -> it.recipe == recipes.get(role) && Arrays.asList(states).contains(it.state()))
        .collect(Collectors.toList());
  }

  private synchronized Recipe currentRecipe(Role role) {
    if (!recipes.containsKey(role) || recipes.get(role).stamp.hasChanged()) {
      in(role, State.values()).forEach(Spare::discard);
      recipes.put(role, new Recipe(role));
    }
    return recipes.get(role);
  }

  private int wanted(Role role) {
    return role == Role.MASTER ? 1 : Math.min(taskJvms, MOST_TASK_JVMS_AHEAD);
  }

  private synchronized void renew() {
    for (Role role : Role.values()) {
      try {
        currentRecipe(role);
      } catch (RuntimeException fault) {
        LOG.warn("Could not read the settings for waiting JVMs: " + fault);
      }
      in(role, State.READY).stream()
          .sorted(Comparator.comparingLong(it -> -it.readySince))
          .skip(wanted(role))
          .filter(it -> System.nanoTime() - it.readySince > EXTRAS_STAY_NANOS)
          .forEach(Spare::discard);
    }
    startAhead();
  }

  /** One at a time, and only while running containers leave a core to spare. */
  private synchronized void startAhead() {
    long running = context.getContainers().values().stream().filter(it -> it.isRunning()).count();
    boolean isBusy = running > 0 && running + 2 > Runtime.getRuntime().availableProcessors();
    if (hasFailed || isBusy || spares.stream().anyMatch(it -> it.state() == State.WARMING)) {
      return;
    }
    for (Recipe recipe : recipes.values()) {
      if (in(recipe.role, State.READY, State.LENT, State.ENDING, State.TIDYING).size() < wanted(recipe.role)) {
        try {
          start(recipe);
        } catch (IOException | RuntimeException fault) {
          LOG.warn("Could not start a waiting JVM: " + fault);
          hasFailed = true;
        }
        return;
      }
    }
  }

  private Spare start(Recipe recipe) throws IOException {
    Spare spare = new Spare(this, recipe, root);
    spares.add(spare);
    return spare;
  }
}
