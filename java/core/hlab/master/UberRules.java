package hlab.master;

import hlab.jvm.Engine;
import hlab.jvm.Private;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.api.records.TaskType;
import org.apache.hadoop.mapreduce.v2.app.job.Job;
import org.apache.hadoop.mapreduce.v2.app.job.Task;
import org.apache.hadoop.mapreduce.v2.app.job.impl.TaskImpl;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * Keeps a job out of uber mode, and out of JVMs that serve again, unless sharing is known not to
 * show.
 */
public final class UberRules {
  private static final int MOST_REDUCERS = 8;
  private static final String[] NEED_A_JVM = {
    MRJobConfig.MAPREDUCE_JOB_CLASSLOADER,
    MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA,
    MRJobConfig.TASK_PROFILE,
    MRJobConfig.MAP_FAILURES_MAX_PERCENT,
    MRJobConfig.REDUCE_FAILURES_MAXPERCENT,
    MRJobConfig.MAP_SKIP_MAX_RECORDS,
    MRJobConfig.REDUCE_SKIP_MAXGROUPS,
    MRJobConfig.TASK_LOCAL_WRITE_LIMIT_BYTES,
    "mapreduce.job.local-fs.single-disk-limit.bytes",
  };
  // A task's JVM takes these limits from the job, and the application master's from the site.
  private static final String COUNTER_LIMITS = "mapreduce.job.counters.";
  // Hadoop reads these once for a JVM.
  private static final Pattern JVM_WIDE = Pattern.compile(
      "(ipc|hadoop\\.(security|rpc)|dfs\\.(domain|client(?!\\.retry))|io\\.compression"
          + "|mapreduce\\.(shuffle\\.ssl|task\\.log\\.progress))\\..*");
  private static final String SERIALIZATIONS = "io.serializations";
  private static final String[] MASTER_ENVIRONMENTS = {
    MRJobConfig.MR_AM_ENV, MRJobConfig.MR_AM_ADMIN_USER_ENV
  };
  private static final String[] TASK_ENVIRONMENTS = {
    MRJobConfig.MAP_ENV, MRJobConfig.REDUCE_ENV, JobConf.MAPRED_TASK_ENV
  };
  private static final Pattern TUNING =
      Pattern.compile("|-Xmn.*|-XX:TieredStopAtLevel=.*|-Dhadoop\\.metrics\\.log\\.level=.*");
  private static final Pattern BETWEEN_NAMES = Pattern.compile("[^\\p{L}\\d_$./-]+");
  private static final Pattern LIKE_A_CLASS = Pattern.compile("[a-z][\\w.]*\\.[A-Z][\\w$]*");
  // Longer values are data. A class that one names is checked when it is loaded.
  private static final int LONGEST_SEARCHED = 2_000;

  final JobClasses classes = new JobClasses();
  final CodeCheck code = new CodeCheck(classes);
  /** Why the job's containers cannot run in JVMs that serve again; or null. */
  final String obstacleToReuse;

  private final JobConf conf;
  // Hadoop's uber decision and the job's committer change the application master's configuration.
  private final JobConf submitted;
  private Configuration site;

  UberRules(Configuration masters) throws IOException {
    conf = (JobConf) masters;
    submitted = new JobConf(conf);
    Engine engine = Engine.find();
    if (engine != null) {
      engine.forgetTasks(); // before the job's committer is made
      // Pig hands the site's settings on as though they were the job's.
      HdfsConfiguration.init();
      site = new JobConf(new YarnConfiguration());
    }
    String obstacle = obstacleInFeatures();
    obstacle = obstacle != null ? obstacle : engine != null ? obstacleInEngine() : obstacleInCode();
    obstacleToReuse = obstacle != null ? obstacle : obstacleInJvmWideSettings();
    obstacle = obstacle != null ? obstacle : obstacleInMaster();
    if (obstacle != null && conf.getBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false)) {
      LogFactory.getLog(UberRules.class).info("Tasks get containers, because " + obstacle);
      conf.setBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false);
    }
    // Hadoop's limit of one is its own launcher's, which mixes up the reducers' files.
    String most = MRJobConfig.JOB_UBERTASK_MAXREDUCES;
    String[] sources = (site != null && !isSetByJob(most) ? site : conf).getPropertySources(most);
    if (sources == null || Arrays.asList(sources).contains("mapred-default.xml")) {
      conf.setInt(most, MOST_REDUCERS);
    }
  }

  /** Loads and runs the code that reads class files, for a JVM that has time to spare. */
  public static void rehearse() throws IOException {
    try (JobClasses classes = new JobClasses()) {
      new CodeCheck(classes).obstacle("org.apache.hadoop.examples.WordCount$IntSumReducer");
    }
  }

  boolean isPython() {
    return submitted.getRaw("hlab.python.env") != null;
  }

  /** The configuration that a task in a container would read. */
  JobConf newTaskConf() {
    JobConf own = new JobConf(submitted);
    own.setCredentials(new Credentials(conf.getCredentials()));
    return own;
  }

  /** Hadoop allows an uber task one attempt, but {@link UberLauncher} can try again. */
  void restoreAttempts(Job job) {
    for (Task task : job.getTasks().values()) {
      boolean isMap = task.getType() == TaskType.MAP;
      int attempts = isMap ? submitted.getMaxMapAttempts() : submitted.getMaxReduceAttempts();
      Private.set(TaskImpl.class, task, "maxAttempts", attempts);
    }
  }

  private String obstacleInFeatures() {
    for (String name : NEED_A_JVM) {
      if (!conf.getTrimmed(name, "").matches("(?i)|0|-1|false")) {
        return "the job sets " + name;
      }
    }
    for (Map.Entry<String, String> property : conf) {
      if (property.getKey().startsWith(COUNTER_LIMITS) && isSetByJob(property.getKey())) {
        return "the job sets " + property.getKey();
      }
    }
    return null;
  }

  private String obstacleInJvmWideSettings() {
    for (Map.Entry<String, String> property : conf) {
      if (JVM_WIDE.matcher(property.getKey()).matches() && isSetByJob(property.getKey())) {
        return "the job sets " + property.getKey();
      }
    }
    return null;
  }

  private String obstacleInMaster() {
    String found = obstacleInEnvironments();
    // hlab run's bridge gives each task's Python its environment and memory.
    return found != null || isPython() ? found : obstacleInTaskJvms();
  }

  private String obstacleInEnvironments() {
    for (String name : MASTER_ENVIRONMENTS) {
      String variables = conf.getTrimmed(name, "");
      boolean isForAll =
          variables.equals(conf.getTrimmed(MRJobConfig.MAP_ENV))
              && variables.equals(conf.getTrimmed(MRJobConfig.REDUCE_ENV));
      if (setsVariables(name) && !isForAll && !variables.matches("HLAB_MASTER=\\w+")) {
        return "the job sets " + name;
      }
    }
    return setsVariables(MRJobConfig.MAPRED_ADMIN_USER_ENV)
        ? "the job sets " + MRJobConfig.MAPRED_ADMIN_USER_ENV
        : null;
  }

  private String obstacleInTaskJvms() {
    for (String name : TASK_ENVIRONMENTS) {
      if (setsVariables(name)) {
        return "the job sets " + name;
      }
    }
    String both = conf.get(JobConf.MAPRED_TASK_JAVA_OPTS, "");
    List<String> masters =
        options(MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS, conf.get(MRJobConfig.MR_AM_COMMAND_OPTS));
    for (List<String> tasks :
        Arrays.asList(
            options(MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS, conf.get(MRJobConfig.MAP_JAVA_OPTS, both)),
            options(
                MRJobConfig.MAPRED_REDUCE_ADMIN_JAVA_OPTS,
                conf.get(MRJobConfig.REDUCE_JAVA_OPTS, both)))) {
      if (!tasks.equals(masters)) {
        return "they have Java options other than the application master's: " + String.join(" ", tasks);
      }
    }
    return null;
  }

  private boolean setsVariables(String name) {
    return !conf.getTrimmed(name, "").isEmpty() || !conf.getPropsWithPrefix(name + ".").isEmpty();
  }

  private List<String> options(String adminProperty, String users) {
    return Arrays.stream((conf.get(adminProperty, "") + " " + users).split("\\s+"))
        .filter(option -> !TUNING.matcher(option).matches())
        .collect(Collectors.toList());
  }

  /** An engine's plans are too general to follow, so only its own functions may share a JVM. */
  private String obstacleInEngine() {
    return classes.hasJars ? "the job ships code of its own" : null;
  }

  private String obstacleInCode() throws IOException {
    // Hadoop loads these once for the JVM.
    for (Class<?> service : Arrays.asList(FileSystem.class, CompressionCodec.class)) {
      String provider = classes.provider(service);
      if (provider != null) {
        return "the job ships the plug-in " + provider;
      }
    }
    for (Map.Entry<String, String> property : conf) {
      // The site's other classes are for its daemons and file systems.
      boolean isForTasks = isSetByJob(property.getKey()) || property.getKey().equals(SERIALIZATIONS);
      String found = isForTasks ? obstacleIn(property) : null;
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private boolean isSetByJob(String name) {
    if (site != null) {
      return !Objects.equals(conf.getRaw(name), site.getRaw(name));
    }
    String[] sources = conf.getPropertySources(name);
    return sources == null || !(sources[0].endsWith("-default.xml") || sources[0].endsWith("-site.xml"));
  }

  private String obstacleIn(Map.Entry<String, String> property) {
    // A job is often named after its driver, which no task runs.
    if (property.getKey().endsWith("job.name") || property.getValue().length() > LONGEST_SEARCHED) {
      return null;
    }
    for (String word : BETWEEN_NAMES.split(property.getValue())) {
      String found = isClass(word) ? code.obstacle(word) : null;
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private boolean isClass(String word) {
    if (word.isEmpty() || word.contains("/") || !Character.isJavaIdentifierStart(word.charAt(0))) {
      return false;
    }
    return classes.own(word) != null
        || LIKE_A_CLASS.matcher(word).matches() && classes.classFile(word) != null;
  }
}
