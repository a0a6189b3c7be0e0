package hlab.bridge;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;

/** Answers one Python child (hadoop_lab/task/bridge.py) until its task is done. */
abstract class PythonTask {
  static final int BATCH_BYTES = 1 << 18;

  final Configuration conf;
  String place; // the file being mapped
  private final TaskInputOutputContext<?, ?, Writable, Writable> context;
  private final boolean map;
  private final Writable key;
  private final Writable value;
  private final File log;
  private final Frame request = new Frame();
  private final Frame answer = new Frame();
  private final Frame batch = new Frame();
  private boolean batchIsReady;
  private Path workPath;

  PythonTask(TaskInputOutputContext<?, ?, Writable, Writable> context, boolean map) {
    this.context = context;
    this.map = map;
    conf = context.getConfiguration();
    boolean last = !map || context.getNumReduceTasks() == 0;
    key = last ? holder(context.getOutputKeyClass()) : new Text();
    value = last ? holder(context.getOutputValueClass()) : new Text();
    String logs = System.getProperty("yarn.app.container.log.dir", ".");
    log = new File(logs, "python-" + context.getTaskAttemptID() + ".log").getAbsoluteFile();
  }

  private static Writable holder(Class<?> type) {
    return type == BytesWritable.class ? new BytesWritable() : new Text();
  }

  /** Adds the task's pieces and its raw split. */
  void describeInput(Frame frame) throws IOException {
    frame.add("").add("");
  }

  /** Adds the next records, or nothing at the end. */
  abstract void fill(Frame frame) throws IOException, InterruptedException;

  void read(String path, long offset, int size, Frame frame)
      throws IOException, InterruptedException {
    throw new IOException("Only a mapper reads files.");
  }

  void readAhead(Frame paths) throws IOException {}

  void setProgress(float progress) throws IOException, InterruptedException {}

  /** What a failure without a traceback can say about the input. */
  private String whereabouts() {
    return place == null ? "" : " while mapping " + place;
  }

  final void run() throws IOException, InterruptedException {
    if (context.getOutputCommitter() instanceof FileOutputCommitter) {
      workPath = ((FileOutputCommitter) context.getOutputCommitter()).getWorkPath();
      conf.set(MRJobConfig.TASK_OUTPUT_DIR, workPath.toString());
    }
    try (PythonProcess python = new PythonProcess(conf, map)) {
      try {
        serve(python);
      } catch (IOException | InterruptedException | RuntimeException | Error fault) {
        python.process.destroyForcibly();
        throw fault;
      }
    }
  }

  private void serve(PythonProcess python) throws IOException, InterruptedException {
    DataInputStream up = new DataInputStream(python.process.getInputStream());
    while (true) {
      try {
        request.readFrom(up);
      } catch (PythonFailure refused) {
        throw refused;
      } catch (IOException ended) {
        throw death(python);
      }
      context.progress();
      String verb = request.nextString();
      switch (verb) {
        case "start":
          python.watch(request.nextLong());
          describeTask();
          send(answer, python);
          startNextPython();
          break;
        case "watch":
          if (python.isOverLimit()) {
            throw failure(python, "");
          }
          python.follow(request.nextLong());
          send(answer.clear(), python);
          break;
        case "piece":
          place = request.nextString();
          break;
        case "ahead":
          readAhead(request);
          break;
        case "read":
          read(request.nextString(), request.nextLong(), (int) request.nextLong(), answer.clear());
          send(answer, python);
          break;
        case "next":
          if (!batchIsReady) {
            fill(batch.clear());
          }
          send(batch, python);
          fill(batch.clear()); // while Python works on the last one
          batchIsReady = true;
          break;
        case "records":
          writeRecords();
          break;
        case "report":
          setProgress(Float.parseFloat(request.nextString()));
          String status = request.nextString();
          if (!status.isEmpty()) {
            context.setStatus(status);
          }
          setCounters();
          break;
        case "done":
          if (python.isOverLimit()) {
            throw failure(python, "");
          }
          String notes = request.nextString();
          setCounters();
          send(answer.clear(), python);
          saveNotes(notes);
          return;
        case "failed":
          throw failure(python, request.nextString());
        default:
          throw new IOException("Python sent the unknown verb " + verb);
      }
    }
  }

  private void send(Frame frame, PythonProcess python) {
    try {
      frame.writeTo(python.process.getOutputStream());
    } catch (IOException ended) {
      // The next read finds out why.
    }
  }

  private void describeTask() throws IOException {
    describeInput(answer.clear().add(log.getPath()));
    for (Map.Entry<String, String> property : conf) {
      answer.add(property.getKey()).add(property.getValue());
    }
  }

  private void startNextPython() throws IOException {
    int next = context.getTaskAttemptID().getTaskID().getId() + 1;
    boolean nextIsMap = map && next < conf.getInt(MRJobConfig.NUM_MAPS, 0);
    boolean more = nextIsMap || (map ? 0 : next) < context.getNumReduceTasks();
    if (more && conf.getBoolean(PythonProcess.UBERIZED, false)) {
      PythonProcess.startSpare(conf, nextIsMap);
    }
  }

  private void writeRecords() throws IOException, InterruptedException {
    ByteBuffer partitions = request.nextInts();
    int[] chosen = PythonPartitioner.CHOSEN.get();
    while (request.hasNext()) {
      request.nextInto(key);
      request.nextInto(value);
      chosen[0] = partitions.hasRemaining() ? partitions.getInt() : PythonPartitioner.NONE;
      context.write(key, value);
    }
  }

  /** Python's totals replace Java's, which count packs and blocks instead of the job's records. */
  private void setCounters() {
    while (request.hasNext()) {
      String group = request.nextString();
      String name = request.nextString();
      Counter counter = group.equals(TaskCounter.class.getName())
          ? context.getCounter(TaskCounter.valueOf(name))
          : context.getCounter(group, name);
      counter.setValue(request.nextLong());
    }
  }

  private void saveNotes(String notes) throws IOException {
    if (notes.isEmpty() || workPath == null) {
      return;
    }
    Path file = new Path(workPath, JobWatch.NOTES + context.getTaskAttemptID().getTaskID());
    try (OutputStream out = file.getFileSystem(conf).create(file)) {
      out.write(notes.getBytes(StandardCharsets.UTF_8));
    }
    context.getCounter(JobWatch.KIT_COUNTERS, JobWatch.NOTES_COUNTER).increment(1);
  }

  private PythonFailure failure(PythonProcess python, String explanation) {
    if (!python.isOverLimit()) {
      return new PythonFailure(explanation);
    }
    String property = map ? MRJobConfig.MAP_MEMORY_MB : MRJobConfig.REDUCE_MEMORY_MB;
    return new PythonFailure(String.format(
        "%s%nThe task ran out of memory%s: Python's share of the container is %d MB. "
            + "Keep less in memory, or add -D %s=%d",
        explanation, whereabouts(), python.limitMb(), property, 2 * conf.getInt(property, 1024))
        .trim());
  }

  private IOException death(PythonProcess python) throws IOException, InterruptedException {
    int code = python.process.waitFor();
    if (python.isOverLimit()) {
      return failure(python, "");
    }
    String text = String.format(
        "Python %s%s. Its last output:%n%s",
        code > 128 ? "was ended by signal " + (code - 128) : "exited with code " + code,
        whereabouts(), lastOutput(python));
    // SIGKILL and SIGTERM come from outside, as when a node stops; another attempt may do better.
    return code == 137 || code == 143 ? new EOFException(text) : new PythonFailure(text);
  }

  private String lastOutput(PythonProcess python) throws IOException {
    if (!log.exists()) {
      return IOUtils.toString(python.process.getErrorStream(), "UTF-8");
    }
    try (RandomAccessFile file = new RandomAccessFile(log, "r")) {
      byte[] tail = new byte[(int) Math.min(4000, file.length())];
      file.seek(file.length() - tail.length);
      file.readFully(tail);
      return new String(tail, StandardCharsets.UTF_8);
    }
  }
}
