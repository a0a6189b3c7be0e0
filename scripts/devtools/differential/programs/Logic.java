import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapreduce.Counter;

/** A word count that also reports what each task saw. differential.traits says what it does. */
public class Logic {
  interface Output {
    void write(Object key, Object value) throws IOException, InterruptedException;
  }

  private static long recordsInThisJvm;

  private final Configuration conf;
  private final Collection<String> traits;
  final Values form;
  private final List<String> stopWords = new ArrayList<>();
  private final List<String> findings = new ArrayList<>();
  private Output output;
  private BiFunction<String, String, Counter> counters;
  private long records;

  Logic(Configuration conf) {
    this.conf = conf;
    traits = conf.getStringCollection("differential.traits");
    form = conf.getInstances("differential.values", Values.class).get(0);
  }

  boolean has(String trait) {
    return traits.contains(trait);
  }

  void start(Output output, BiFunction<String, String, Counter> counters) throws IOException {
    this.output = output;
    this.counters = counters;
    if (has("side-input")) {
      stopWords.addAll(Files.readAllLines(Paths.get("stop.txt")));
    }
    for (Leftovers kind : conf.getInstances("differential.leftovers", Leftovers.class)) {
      findings.add(kind.findAndLeave());
    }
  }

  void map(LongWritable offset, Text line) throws IOException {
    count("lines");
    write(key("at " + offset), value(line.getLength()));
    for (String word : line.toString().split("\\s+")) {
      if (!word.isEmpty() && !stopWords.contains(word)) {
        write(key(word), value(1));
      }
    }
  }

  void endMap(Path file, long start, long length) throws IOException {
    if (has("split")) {
      findings.add("split " + file.getName() + " " + start + "+" + length);
    }
    for (String finding : findings()) {
      write(key("map " + finding), value(records));
    }
  }

  void reduce(Object key, Iterator<Writable> values) throws IOException {
    count("keys");
    write(key.toString(), sum(values));
  }

  void endReduce() throws IOException {
    for (String finding : findings()) {
      write("reduce " + finding, records);
    }
  }

  private List<String> findings() {
    findings.add("task " + conf.get("mapreduce.task.partition"));
    if (has("static-state")) {
      findings.add("static " + recordsInThisJvm);
    }
    return findings;
  }

  private void count(String name) {
    records++;
    recordsInThisJvm++;
    if (has("counters")) {
      counters.apply("differential", name).increment(1);
    }
  }

  private void write(Object key, Object value) throws IOException {
    try {
      output.write(key, value);
    } catch (InterruptedException interrupted) {
      throw new IOException(interrupted);
    }
  }

  Writable key(String text) {
    return has("own-key") ? new Word(text) : new Text(text);
  }

  Writable value(long number) throws IOException {
    return form.wrap(number);
  }

  long sum(Iterator<Writable> values) {
    long sum = 0;
    while (values.hasNext()) {
      sum += form.unwrap(values.next());
    }
    return sum;
  }

  /** Sorts in reverse. */
  public static class Word implements WritableComparable<Word> {
    String text;

    public Word() {}

    Word(String text) {
      this.text = text;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeUTF(text);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      text = in.readUTF();
    }

    @Override
    public int compareTo(Word other) {
      return other.text.compareTo(text);
    }

    @Override
    public int hashCode() {
      return text.hashCode();
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
