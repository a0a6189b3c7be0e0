import java.io.DataInput;
import java.io.DataOutput;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.function.BiFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.ObjectWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.lib.join.TupleWritable;

/** A word count that also reports what each task saw. differential.traits says what it does. */
public class Logic {
  interface Output {
    void write(Object key, Object value) throws IOException, InterruptedException;
  }

  private static long recordsInThisJvm;

  private final Configuration conf;
  private final Collection<String> traits;
  private final List<String> stopWords = new ArrayList<>();
  private final List<String> findings = new ArrayList<>();
  private Output output;
  private BiFunction<String, String, Counter> counters;
  private long records;

  Logic(Configuration conf) {
    this.conf = conf;
    traits = conf.getStringCollection("differential.traits");
  }

  boolean has(String trait) {
    return traits.contains(trait);
  }

  /** Notes what earlier tasks have left in the JVM, and leaves the same for later ones. */
  void start(Output output, BiFunction<String, String, Counter> counters) throws IOException {
    this.output = output;
    this.counters = counters;
    if (has("side-input")) {
      stopWords.addAll(Files.readAllLines(Paths.get("stop.txt")));
    }
    if (has("system-property")) {
      findings.add("property " + System.setProperty("differential.left", "behind"));
    }
    if (has("locale")) {
      findings.add(String.format("locale %.1f", 1.5));
      Locale.setDefault(Locale.GERMANY);
    }
    if (has("time-zone")) {
      findings.add("zone " + TimeZone.getDefault().getID());
      TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
    }
    if (has("temporary-file")) {
      File file = new File(System.getProperty("java.io.tmpdir"), "left-behind");
      findings.add("new file " + file.createNewFile());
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

  /** The number, inside one of the Writables that find a class by its name as they read. */
  Writable value(long number) throws IOException {
    Amount amount = new Amount(number);
    if (has("map-value")) {
      MapWritable map = new MapWritable();
      map.put(NullWritable.get(), amount);
      return map;
    }
    if (has("tuple-value")) {
      TupleWritable tuple = new TupleWritable(new Writable[] {amount});
      try { // only Hadoop's join classes can fill a tuple
        Method setWritten = TupleWritable.class.getDeclaredMethod("setWritten", int.class);
        setWritten.setAccessible(true);
        setWritten.invoke(tuple, 0);
      } catch (ReflectiveOperationException fault) {
        throw new IOException(fault);
      }
      return tuple;
    }
    if (has("object-value")) {
      return new ObjectWritable(amount);
    }
    return has("own-value") ? amount : new LongWritable(number);
  }

  static long sum(Iterator<Writable> values) {
    long sum = 0;
    while (values.hasNext()) {
      Object value = values.next();
      if (value instanceof MapWritable) {
        value = ((MapWritable) value).get(NullWritable.get());
      } else if (value instanceof TupleWritable) {
        value = ((TupleWritable) value).get(0);
      } else if (value instanceof ObjectWritable) {
        value = ((ObjectWritable) value).get();
      }
      sum += value instanceof Amount ? ((Amount) value).number : ((LongWritable) value).get();
    }
    return sum;
  }

  public static class Amount implements Writable {
    long number;

    public Amount() {}

    Amount(long number) {
      this.number = number;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeLong(number);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      number = in.readLong();
    }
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
