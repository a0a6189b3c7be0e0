package hlab.submit;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import hlab.bridge.JobWatch;
import hlab.bridge.PythonMapper;
import hlab.bridge.PythonPartitioner;
import hlab.bridge.PythonReducer;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Submits each step as a MapReduce job, and follows it through the ResourceManager alone. */
final class Steps implements AutoCloseable {
  private final Configuration base;
  private final Storage storage;
  private final CountDownLatch hungUp;
  private final BiConsumer<String, Object> events;
  private YarnClient yarn;

  static final class Request {
    Map<String, String> properties;
    List<String> inputs; // for a Java InputFormat
    String output;
    String counters; // a file for the application master to write
    Map<String, String> files; // by the name of the link in a task's folder
    Map<String, String> archives;
    List<String> jars;
  }

  Steps(Configuration base, Storage storage, CountDownLatch hungUp,
      BiConsumer<String, Object> events) {
    this.base = base;
    this.storage = storage;
    this.hungUp = hungUp;
    this.events = events;
  }

  Map<String, Object> run(Request request) throws Exception {
    Job job = configure(request);
    job.submit();
    try {
      ApplicationId id = TypeConverter.toYarn(job.getJobID()).getAppId();
      ApplicationReport report = follow(id);
      Map<String, Object> result = new LinkedHashMap<>();
      result.put("status", report.getFinalApplicationStatus());
      result.put("diagnostics", report.getDiagnostics());
      if (report.getFinalApplicationStatus() == FinalApplicationStatus.SUCCEEDED) {
        JsonObject counters = counters(job);
        result.put("counters", counters);
        result.put("notes", takeNotes(counters, new Path(request.output)));
      }
      return result;
    } finally {
      job.getCluster().close();
    }
  }

  private Job configure(Request request) throws Exception {
    Job job = Job.getInstance(base);
    Configuration conf = job.getConfiguration();
    conf.setBoolean(Job.USED_GENERIC_PARSER, true);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    request.properties.forEach(conf::set);
    addJars(request.jars, conf);
    job.setMapperClass(PythonMapper.class);
    job.setReducerClass(PythonReducer.class);
    job.setMapOutputKeyClass(Text.class);
    job.setMapOutputValueClass(Text.class);
    conf.set(PythonPartitioner.FALLBACK, job.getPartitionerClass().getName());
    job.setPartitionerClass(PythonPartitioner.class);
    conf.set(JobWatch.COUNTERS_FILE, request.counters);
    JobWatch.install(conf);
    for (String input : request.inputs) {
      FileInputFormat.addInputPath(job, new Path(input));
    }
    FileOutputFormat.setOutputPath(job, new Path(request.output));
    for (Map.Entry<String, String> file : request.files.entrySet()) {
      job.addCacheFile(linked(file, conf));
    }
    for (Map.Entry<String, String> archive : request.archives.entrySet()) {
      job.addCacheArchive(linked(archive, conf));
    }
    return job;
  }

  private static URI linked(Map.Entry<String, String> link, Configuration conf) throws Exception {
    Path path = new Path(link.getValue());
    URI uri = path.getFileSystem(conf).makeQualified(path).toUri();
    return new URI(uri.getScheme(), uri.getAuthority(), uri.getPath(), null, link.getKey());
  }

  /** What -libjars does, but for this job alone rather than the whole JVM. */
  private static void addJars(List<String> jars, Configuration conf) throws IOException {
    if (jars.isEmpty()) {
      return;
    }
    URL[] urls = new URL[jars.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = new File(jars.get(i)).toURI().toURL();
    }
    conf.setClassLoader(new URLClassLoader(urls, conf.getClassLoader()));
    conf.setStrings("tmpjars", Arrays.stream(urls).map(URL::toString).toArray(String[]::new));
  }

  /** Kills what is left of a run that has died. */
  void kill(String tag) throws IOException, YarnException {
    EnumSet<YarnApplicationState> unfinished =
        EnumSet.range(YarnApplicationState.NEW, YarnApplicationState.RUNNING);
    for (ApplicationReport each : yarn().getApplications(null, unfinished, Collections.singleton(tag))) {
      yarn().killApplication(each.getApplicationId());
    }
  }

  private YarnClient yarn() {
    if (yarn == null) {
      yarn = YarnClient.createYarnClient();
      yarn.init(base);
      yarn.start();
    }
    return yarn;
  }

  private ApplicationReport follow(ApplicationId id)
      throws IOException, InterruptedException, YarnException {
    long start = System.nanoTime();
    List<Object> last = null;
    while (true) {
      ApplicationReport report = yarn().getApplicationReport(id);
      long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
      YarnApplicationState state = report.getYarnApplicationState();
      List<Object> now = Arrays.asList(id.toString(), state, report.getProgress(), seconds);
      if (!now.equals(last)) {
        events.accept("progress", now);
        last = now;
      }
      if (report.getFinalApplicationStatus() != FinalApplicationStatus.UNDEFINED) {
        return report;
      }
      if (isCancelled(seconds < 10 ? 15 : 100)) {
        yarn.killApplication(id);
        return yarn.getApplicationReport(id);
      }
    }
  }

  private boolean isCancelled(long withinMillis) {
    try {
      return hungUp.await(withinMillis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException interrupted) {
      return true;
    }
  }

  private JsonObject counters(Job job) throws IOException {
    try {
      Path file = new Path(job.getConfiguration().getRaw(JobWatch.COUNTERS_FILE));
      return new JsonParser().parse(storage.read(file)).getAsJsonObject();
    } catch (IOException | RuntimeException unsaved) {
      return new Gson().toJsonTree(JobWatch.byGroup(job.getCounters())).getAsJsonObject();
    }
  }

  private List<String> takeNotes(JsonObject counters, Path output) throws IOException {
    List<String> notes = new ArrayList<>();
    JsonObject own = counters.getAsJsonObject(JobWatch.KIT_COUNTERS);
    if (own != null && own.has(JobWatch.NOTES_COUNTER)) {
      FileSystem fs = output.getFileSystem(base);
      for (FileStatus file : fs.listStatus(output, at -> at.getName().startsWith(JobWatch.NOTES))) {
        notes.addAll(Arrays.asList(storage.read(file.getPath()).split("\n")));
        fs.delete(file.getPath(), false);
      }
    }
    return notes;
  }

  @Override
  public void close() {
    if (yarn != null) {
      yarn.stop();
    }
  }
}
